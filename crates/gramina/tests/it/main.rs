//! Tests of the library through its public interface.

mod applied;
mod common;
mod decks;
mod distributions;
mod engine;
mod formats;
mod literal;
mod models;
mod searches;
mod tables;
mod teaching;
