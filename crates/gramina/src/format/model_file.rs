//! The model file: versioned JSON.

use std::io::{self, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::source::Source;
use super::{att, pautomac_model};
use crate::{Error, Model, Result};

/// The version of the model file that this release writes, and the newest that it reads.
pub const VERSION: u64 = 1;
const FORMAT: &str = "gramina";

#[derive(Serialize, Deserialize)]
struct File<M> {
    format: String,
    version: u64,
    model: M,
}

/// What every version of the file has.
#[derive(Deserialize)]
struct Stamp {
    format: String,
    version: u64,
}

pub(super) fn write(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    // The serialiser makes many tiny writes, which are slow through a trait object.
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, &File { format: FORMAT.into(), version: VERSION, model })?;
    writeln!(out)?;
    out.flush()
}

/// Reads a model file, an AT&T acceptor or a PAutomaC model, from standard input if `path` is `-`.
pub fn load(path: &Path) -> Result<Model> {
    let mut source = Source::open(path)?;
    let name = source.name.to_lowercase();
    if name.trim_end_matches(".gz").ends_with(".att") {
        return att::read(source);
    }
    if pautomac_model::recognise(source.start()?) {
        return pautomac_model::read(source);
    }
    let (name, mut json) = (source.name.clone(), Vec::new());
    source
        .into_reader()
        .read_to_end(&mut json)
        .map_err(Error::io(format_args!("cannot read {name}")))?;
    Model::from_json(&json).map_err(|error| Error::Model(format!("{name}: {error}")))
}

impl Model {
    /// The text of a model file.
    pub fn to_json(&self) -> Vec<u8> {
        let mut json = Vec::new();
        write(self, &mut json).expect("a vector takes any bytes");
        json
    }

    /// Reads and checks the text of a model file.
    pub fn from_json(json: &[u8]) -> Result<Self> {
        let fail = |message: String| Err(Error::Model(message));
        let fault = match serde_json::from_slice::<File<Self>>(json) {
            Ok(File { format, version: VERSION, model }) if format == FORMAT => {
                match model.validate() {
                    Ok(()) => return Ok(model),
                    Err(fault) => fault.to_string(),
                }
            }
            Ok(_) => "its format or version is unknown".into(),
            Err(fault) => crate::printable(&fault.to_string()).into_owned(),
        };
        match serde_json::from_slice::<Stamp>(json) {
            Ok(Stamp { format, version }) if format == FORMAT && version > VERSION => {
                fail(format!(
                    "this model is from a newer gramina (format version {version}, and this one reads up to {VERSION}); upgrade gramina"
                ))
            }
            _ if memchr::memmem::find(json, b"\"gramina\"").is_some() => {
                fail(format!("this model is damaged ({fault}); restore it or learn it again"))
            }
            _ => fail(
                "this is not a gramina model; make one with `gramina learn INPUT -o MODEL.json`"
                    .into(),
            ),
        }
    }
}
