//! The groups of options that several commands share, each with the work that it steers.

mod effort;
mod examples;
mod reading;
mod settings;
mod values;
mod writing;

pub use self::effort::Effort;
pub use self::examples::Examples;
pub use self::reading::Reading;
pub use self::settings::Settings;
pub use self::values::{choice, duration, share};
pub use self::writing::{Picture, Report, Writing, free_name, is_stored};
