//! The forms in which a model can be written, and which writer makes each.
//!
//! A form asks for a capability of the model, so a new kind of model gets every form that its
//! capabilities allow.

use std::path::{Path, PathBuf};

use strum::VariantNames;

use super::Output;
use crate::error::message;
use crate::exchange::{arpa, att, csv, dot, prism};
use crate::model::Kind;
use crate::model::regex;
use crate::present::{View, picture, report};
use crate::{Error, Message, Model, Result, Setting};

/// A form in which a model can be written. Its name is the usual extension of its files.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Export {
    /// The model file, which alone holds all of a model.
    Json,
    /// A picture.
    Svg,
    /// The report.
    #[strum(to_string = "html", serialize = "htm")]
    Html,
    /// Graphviz, as AALpy and LearnLib read it.
    #[strum(to_string = "dot", serialize = "gv")]
    Dot,
    /// A regular expression.
    #[strum(to_string = "regex", serialize = "re")]
    Regex,
    /// OpenFst's text format.
    #[strum(to_string = "att", serialize = "openfst", serialize = "fst")]
    Att,
    /// The symbol table that goes with it.
    Syms,
    /// The language of the PRISM model checker.
    #[strum(to_string = "prism", serialize = "pm")]
    Prism,
    /// The format of n-gram toolkits.
    Arpa,
    /// The transition table.
    Csv,
}

impl Export {
    /// The form that a file's extension names. Standard output, `-`, takes the model file.
    pub fn for_path(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Json);
        }
        let named = path.extension().and_then(|extension| extension.to_str()?.parse().ok());
        named.ok_or_else(|| {
            Error::usage(message![
                format!("cannot tell what to write to {}; ", path.display()),
                format!("end its name in .{}, or give ", Self::VARIANTS.join(", .")),
                Setting::To,
            ])
        })
    }

    /// For a job that writes only this form: fails if `path` names another, or as [`Output::check`] does.
    pub fn check_path<'a>(
        self,
        path: &Path,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<()> {
        if Self::for_path(path).ok() != Some(self) {
            let form = self.to_string().to_uppercase();
            return Err(Error::usage(format!(
                "this is written only as {form}; end the file's name in .{self}"
            )));
        }
        Output::check(path, inputs)
    }

    /// The files that writing to `path` makes: an OpenFst file brings its symbol table.
    pub fn files(self, path: &Path) -> Vec<(PathBuf, Self)> {
        let mut files = vec![(path.to_owned(), self)];
        if self == Self::Att && path != Path::new("-") {
            files.push((path.with_extension("syms"), Self::Syms));
        }
        files
    }

    /// Fails if it cannot hold a model of this `kind`.
    pub fn check(self, kind: Kind) -> Result<()> {
        let offers = kind.offers();
        let fault = if matches!(self, Self::Json | Self::Html) {
            None
        } else if matches!(kind, Kind::Transducer | Kind::Translator) {
            let fits = matches!(self, Self::Att | Self::Syms)
                || (offers.draw && matches!(self, Self::Svg | Self::Csv));
            let others = if offers.draw { ".svg, .csv, " } else { "" };
            let fault = format!("a {kind} is written as {others}.json, .html or .att");
            (!fits).then(|| {
                if offers.draw {
                    fault.into()
                } else {
                    message![
                        fault,
                        "; one that can be drawn comes from ",
                        Setting::Method.to("ostia")
                    ]
                }
            })
        } else if !offers.draw {
            Some(not_one_automaton(kind))
        } else if offers.transduce
            && !matches!(self, Self::Svg | Self::Dot | Self::Csv)
            && (self != Self::Prism || kind == Kind::Mealy)
        {
            Some(Message::from(
                "a machine with outputs is written as .json, .svg, .html, .dot or .csv, and as .prism if \
                 its states have the outputs",
            ))
        } else if self == Self::Arpa && kind != Kind::Markov {
            let method = Setting::Method.to("markov");
            Some(message!["ARPA holds only Markov chains; learn one with ", method])
        } else if self == Self::Regex && !offers.language {
            Some(Message::from(
                "a model with hidden states allows nearly every string, so it has no useful \
                 regular expression",
            ))
        } else {
            None
        };
        fault.map_or(Ok(()), |fault| Err(Error::usage(fault)))
    }

    /// The part of `model` that it cannot hold, if any, in words.
    pub fn loses(self, model: &Model) -> Option<&'static str> {
        match self {
            Self::Json | Self::Svg | Self::Html | Self::Syms | Self::Arpa => None,
            _ if model.automaton.kind() == Kind::Translator => {
                Some("networks and backward chain, so its outputs are less often right")
            }
            _ if model.alphabet.has_stand_ins() => Some("characters outside its alphabet"),
            Self::Regex => model.automaton.distribution().map(|_| "probabilities and smoothing"),
            Self::Dot | Self::Att | Self::Prism | Self::Csv => {
                model.automaton.structure().is_smoothed().then_some("smoothing")
            }
        }
    }

    /// The text of `model` in this form.
    pub fn render(self, model: &Model, view: View<'_>) -> Result<String> {
        self.check(model.automaton.kind())?;
        match self {
            Self::Json => Ok(model.to_json()),
            Self::Svg => picture::write(model, view.max_edges),
            Self::Html => report::of_model(model, view),
            Self::Dot => dot::write(model),
            Self::Regex => Ok(regex::write(model)? + "\n"),
            Self::Att if !model.classes.is_polar() => {
                Err(Error::model("an OpenFst acceptor cannot hold class names"))
            }
            Self::Att => att::write(model),
            Self::Syms => Ok(att::write_symbols(model)),
            Self::Prism => prism::write(model),
            Self::Arpa => arpa::write(model),
            Self::Csv => csv::write(model),
        }
    }

    /// Writes each of its [`Self::files`], whole or not at all.
    pub fn save(self, model: &Model, path: &Path, view: View<'_>) -> Result<()> {
        for (path, export) in self.files(path) {
            Output::save(&path, &export.render(model, view)?)?;
        }
        Ok(())
    }
}

fn not_one_automaton(kind: Kind) -> Message {
    let fault = format!("a {kind} is not one automaton; write it as .json or .html");
    if kind.offers().classify {
        message![fault, ", or one class of it with ", Setting::OfClass]
    } else {
        fault.into()
    }
}

impl Model {
    /// Writes the model in the form that the file's extension names, whole or not at all. Only
    /// `.json` keeps all of it; [`Export::loses`] says what another form drops.
    ///
    /// ```
    /// use gramina::Model;
    ///
    /// let folder = tempfile::tempdir().unwrap();
    /// let model = Model::load("regex:(ab)+")?;
    /// model.save(folder.path().join("picture.svg"))?;
    /// model.save(folder.path().join("model.json"))?;
    /// assert_eq!(Model::load(folder.path().join("model.json"))?.predict("abab")?, "accept");
    /// # Ok::<(), gramina::Error>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        Export::for_path(path)?.save(self, path, View::default())
    }
}
