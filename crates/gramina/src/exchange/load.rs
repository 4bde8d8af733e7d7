//! Loads a model from any format that gramina can read, by choosing the reader.
//!
//! An OpenFst acceptor, DOT and a regular expression are known by the file's extension, and a PAutomaC
//! model by how the file starts. Anything else is taken for a model file.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::Read;
use std::path::Path;

use super::{att, dot, model_file, pautomac, regex};
use crate::display::quoted;
use crate::read::source::Source;
use crate::{Error, Model, Result};

/// The most gibibytes in a model file. It is a round number that keeps an endless or a hugely
/// compressed input from taking all memory.
const MAX_GIB: u64 = 4;
const MAX_BYTES: u64 = MAX_GIB << 30;

/// Characters that are common in regular expressions and rare in the names of files.
const REGEX_OPERATORS: [char; 6] = ['|', '*', '+', '?', '[', '{'];
/// What no name of a file has.
const SURE_SIGNS: [&str; 5] = ["]+", "]{", r"\d+", r"\d{", r"+\."];

impl Model {
    /// Reads a model file, DOT, an OpenFst acceptor, a PAutomaC model or a regular expression. The file
    /// may be gzipped, and `-` is standard input.
    ///
    /// In place of a path it takes `regex:` and an expression, or an expression alone where that
    /// cannot be a file's name.
    ///
    /// ```
    /// use gramina::Model;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("model.json");
    /// let model = Model::load("regex:(ab)+")?;
    /// std::fs::write(&path, model.to_json())?;
    ///
    /// let loaded = Model::load(&path)?;
    /// assert!(loaded.dfa().is_some_and(|dfa| dfa.accepts(&loaded.encode("abab"))));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = path.to_string_lossy();
        if let Some(pattern) = text.strip_prefix("regex:") {
            return regex(pattern);
        }
        let may_be_pattern = text.contains(REGEX_OPERATORS) && !path.exists();
        if !may_be_pattern {
            return read(Source::open(path)?, Some(path));
        }
        if may_be_mistyped_path(&text) {
            return Err(Error::model(format!(
                "there is no file {}; if it is a regular expression, put regex: before it",
                quoted(&text)
            )));
        }
        regex(&text)
    }

    /// The model in a file that may as well hold a log. `None` if it does not start as a model does, or
    /// is a pipe, which could not be read again.
    pub fn load_if_model(path: &Path) -> Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut source = Source::open(path)?;
        let has_model_name =
            [".att", ".dot", ".regex"].iter().any(|ending| source.name.ends_with(ending));
        let start = source.start()?;
        let is_model = has_model_name || model_file::recognise(start) || pautomac::recognise(start);
        is_model.then(|| read(source, Some(path))).transpose()
    }

    /// As [`Self::load`], from a stream. `name` stands for it in messages, and its extension tells
    /// the format.
    pub fn load_from(name: &str, reader: impl Read + Send + 'static) -> Result<Self> {
        read(Source::new(name.into(), reader)?, None)
    }
}

/// Whether `text` has a folder or an extension, or is a name such as `model+v2` or `run[1]`.
fn may_be_mistyped_path(text: &str) -> bool {
    const MIN_NAME_LETTERS: usize = 3;
    let first_word: BTreeSet<char> =
        text.chars().take_while(|c| c.is_alphanumeric() || "_-".contains(*c)).collect();
    let is_name = first_word.len() >= MIN_NAME_LETTERS
        && !text.contains(['|', '*', '?', '('])
        && !text.ends_with('+');
    let is_surely_pattern = SURE_SIGNS.iter().any(|sign| text.contains(sign));
    !is_surely_pattern && (is_name || text.contains(['.', '/']))
}

/// `path` is where the source is, if it is a file.
fn read(mut source: Source, path: Option<&Path>) -> Result<Model> {
    let name = source.name.to_lowercase();
    let extension = Path::new(name.trim_end_matches(".gz")).extension().and_then(OsStr::to_str);
    match extension {
        Some("att" | "fst" | "openfst") => {
            let symbols =
                path.map(|path| path.with_extension("syms")).filter(|path| path.is_file());
            att::read(source, symbols.as_deref().map(Source::open).transpose()?)
        }
        Some("dot" | "gv") => dot::read(source),
        Some("regex" | "re") => read_regex(source),
        _ if pautomac::recognise(source.start()?) => pautomac::read(source),
        _ => read_model_file(source),
    }
}

fn read_regex(mut source: Source) -> Result<Model> {
    let lines = source.head()?;
    let [pattern] = &lines[..] else {
        let name = &source.name;
        return Err(Error::model(format!("{name} must hold one line, with a regular expression")));
    };
    regex(pattern)
}

fn read_model_file(mut source: Source) -> Result<Model> {
    let name = source.name.clone();
    let mut json = Vec::new();
    // What does not start as JSON may be a huge log, and is refused without being read.
    if source.start()?.trim_ascii_start().starts_with(b"{") {
        let mut reader = source.into_reader().take(MAX_BYTES);
        reader.read_to_end(&mut json).map_err(Error::io(format_args!("cannot read {name}")))?;
    }
    if json.len() as u64 == MAX_BYTES {
        return Err(Error::limit(format!("{name} is larger than {MAX_GIB} GiB")));
    }
    Model::from_json(&json).map_err(|error| Error::model(format!("{name}: {error}")))
}
