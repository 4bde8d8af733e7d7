//! Tests of the library through its public interface.

mod common;
mod decks;
mod distributions;
mod engine;
mod formats;
mod literal;
mod models;
mod searches;
