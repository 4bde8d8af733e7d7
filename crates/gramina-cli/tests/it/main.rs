//! Tests of the command, run as a user runs it.

mod commands;
mod common;
mod faults;
mod readme;
