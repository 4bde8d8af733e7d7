//! The forms in which a model can be written.

use std::io::{self, Write};
use std::path::Path;

use strum::VariantNames;

use super::{dot, model_file};
use crate::{Error, Model, Result};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Export {
    /// The model file.
    Json,
    #[strum(to_string = "dot", serialize = "gv")]
    Dot,
}

impl Export {
    /// The form that a file's extension names. Standard output takes the model file.
    pub fn for_path(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Json);
        }
        path.extension().and_then(|extension| extension.to_str()?.parse().ok()).ok_or_else(|| {
            Error::Usage(format!(
                "cannot tell what to write to {}; end its name in .{}, or give --to",
                path.display(),
                Self::VARIANTS.join(", .")
            ))
        })
    }

    pub fn write(self, model: &Model, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Json => model_file::write(model, out),
            Self::Dot => dot::write(model, out),
        }
    }
}
