//! `gramina query`: a DFA or a Mealy machine from the answers of a program, a person or a model.

mod alphabet;
mod answers;
mod journal;
mod mealy;
mod program;
mod sample;
mod system;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{ArgGroup, Args};
use gramina::display::count;
use gramina::learn::{Answers, Method, Options, QueryMethod, QueryOptions, query, query_target};
use gramina::model::Kind;
use gramina::present::View;
use gramina::present::text;
use gramina::write::Output;
use gramina::{Alphabet, Control, Model, Result, Split, Symbol};

use self::program::Program;
use crate::options::{
    Effort, Examples, Reading, Writing, choice, duration, free_name, is_stored, share,
};
use crate::progress::{is_interrupted, stop_on_interrupt, with_bar};
use crate::show::{note, spelled, status};

/// Learn a DFA or a Mealy machine by asking a program, a person or a model
///
/// PROGRAM is started once. It gets one string a line, with spaces between the symbols, and answers
/// each with 1 or 0 on a line. With --sample it gets the strings as the sample spells them.
///
/// With --mealy it gets one input a line, and answers each with one output on a line. An empty line
/// asks it to reset, which it confirms with any line.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina query --alphabet 0,1,.,e,- -o float.svg -- python3 examples/float_oracle.py
  gramina query --target '(ba*a)*' --method lstar
  gramina query --sample ids.txt -o id.regex
  gramina query --mealy --alphabet USER,PASS,LIST -o login.dot -- python3 examples/login_server.py")]
#[command(mut_group("Reading", |group| group.requires("sample")))]
#[command(group(ArgGroup::new("strings").args(["alphabet", "alphabet_file", "sample", "from"]).multiple(true)))]
#[command(group(ArgGroup::new("counted").args(["sample", "mealy"])))]
pub struct Query {
    /// The program and its arguments
    #[arg(
        last = true,
        value_name = "PROGRAM",
        required_unless_present_any = ["target", "sample"],
        requires = "strings"
    )]
    program: Vec<OsString>,
    /// The symbols, with commas between them; may repeat, and a comma alone is the comma
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    alphabet: Vec<String>,
    /// A file with a symbol on each line
    #[arg(long, value_name = "FILE")]
    alphabet_file: Option<PathBuf>,
    /// Learn a Mealy machine, by sending inputs and resets
    #[arg(long, conflicts_with_all = ["method", "epsilon", "delta"])]
    mealy: bool,
    /// With --mealy: start from this machine of an earlier version, and by default use its inputs
    #[arg(long, value_name = "MODEL", requires = "mealy", conflicts_with = "sample")]
    from: Option<PathBuf>,
    /// Ask this DFA, regular expression or, with --mealy, machine
    #[arg(long, value_name = "MODEL", conflicts_with_all = ["program", "epsilon", "delta"])]
    target: Option<PathBuf>,
    /// Start from these examples, and learn a regular expression; without PROGRAM, ask you; may repeat
    #[arg(long, value_name = "FILE", conflicts_with_all = ["target", "method", "answers", "alphabet", "alphabet_file"])]
    #[arg(conflicts_with_all = ["epsilon", "delta", "depth", "max_states"])]
    sample: Vec<PathBuf>,
    /// With --mealy, the most inputs and resets; with --sample, questions [default: 20 for you, 20000 for a program]
    #[arg(long, value_name = "N", requires = "counted")]
    budget: Option<usize>,
    /// With --sample: how its strings split [default: words if they recur, else chars]
    #[arg(long, value_parser = choice::<Split>(), ignore_case = true, requires = "sample")]
    symbols: Option<Split>,
    /// The learner
    #[arg(short, long, value_parser = choice::<QueryMethod>(), ignore_case = true, default_value_t)]
    method: QueryMethod,
    /// The share of random strings that the result may get wrong [default: 0.001]
    #[arg(long, value_parser = share)]
    epsilon: Option<f64>,
    /// The chance that it gets more wrong [default: 0.01]
    #[arg(long, value_parser = share)]
    delta: Option<f64>,
    /// Test for this many more states than were found [default for a DFA: up to 2, as far as that is cheap]
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Give up past this many states [default: 300, and 1000 with --mealy]
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// Labelled strings or pairs that need not be asked, such as examples of a rare format; may repeat
    #[arg(long, value_name = "FILE")]
    answers: Vec<PathBuf>,
    /// Write all answers here [default: only if the run fails, to a new file beside the model]
    #[arg(long, value_name = "FILE")]
    save_answers: Option<PathBuf>,
    /// How long to wait for one answer
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "10s")]
    timeout: Duration,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    effort: Effort,
}

impl Query {
    pub fn run(self) -> Result<()> {
        let inputs: Vec<&Path> = self
            .answers
            .iter()
            .chain(&self.target)
            .chain(&self.from)
            .chain(&self.alphabet_file)
            .chain(&self.sample)
            .map(PathBuf::as_path)
            .collect();
        self.writing.check(&inputs)?;
        self.writing.check_kind(if self.mealy { Kind::Mealy } else { Kind::Dfa })?;
        if let Some(path) = &self.save_answers {
            Output::check(path, inputs)?;
        }
        let control = self.effort.start()?;
        // A person who is being asked expects Ctrl-C to end the command at once.
        if self.sample.is_empty() || !self.program.is_empty() {
            stop_on_interrupt(control.clone());
        }
        let model = match &self.target {
            _ if self.mealy => self.ask_system(control)?,
            Some(path) => {
                self.check_exact()?;
                let target = Model::load(path)?.widened(&self.alphabet()?)?;
                query_target(&target, self.method, &control)?
            }
            None if self.sample.is_empty() => self.ask_program(control)?,
            None => self.ask_about_sample(&control)?,
        };
        self.writing.write(&model, View::default())?;
        self.writing.tell(&text::overview(&model))
    }

    fn alphabet(&self) -> Result<Alphabet> {
        alphabet::read(&self.alphabet, self.alphabet_file.as_deref(), self.mealy)
    }

    /// A DFA is asked exactly, so it needs no tests and has no answers to keep.
    fn check_exact(&self) -> Result<()> {
        let has_answers = !self.answers.is_empty() || self.save_answers.is_some();
        if has_answers || self.depth.or(self.max_states).is_some() {
            return Err(gramina::Error::usage(
                "--answers, --save-answers, --depth and --max-states do not apply to a DFA as --target",
            ));
        }
        Ok(())
    }

    fn ask_program(&self, control: Control) -> Result<Model> {
        let options = QueryOptions {
            method: self.method,
            epsilon: self.epsilon,
            delta: self.delta,
            depth: self.depth,
            max_states: self.max_states,
        };
        options.check()?;
        let alphabet = self.alphabet()?;
        let mut answers = Answers::new();
        for path in &self.answers {
            answers::read(path, &alphabet, &mut answers)?;
        }
        let given = answers.iter().count();
        let mut program = Program::start(&self.program, self.timeout)?;
        let mut oracle =
            |string: &[Symbol]| program.ask(&answers::names(&alphabet, string).join(" "));
        let result = with_bar(control, |control| {
            query(&alphabet, &mut oracle, &mut answers, &options, control)
        });

        self.keep(&result, answers.iter().count() > given, || answers::rows(&alphabet, &answers));
        result
    }

    fn ask_about_sample(&self, control: &Control) -> Result<Model> {
        let sample = Examples::of(&self.sample, &self.reading)
            .sample(&Options::new(Method::Regex), self.symbols)?;
        let program =
            (!self.program.is_empty()).then(|| Program::start(&self.program, self.timeout));
        let mut answers = Vec::new();
        let result = sample::ask(&sample, program.transpose()?, self.budget, &mut answers, control);
        self.keep(&result, !answers.is_empty(), || answers);
        result
    }

    /// Saves the answers if the user asks. They may have taken hours to get, so a run that fails keeps
    /// them unasked. A failure here is only noted, as it must not hide the `result`.
    fn keep(
        &self,
        result: &Result<Model>,
        are_new: bool,
        rows: impl FnOnce() -> Vec<serde_json::Value>,
    ) {
        let is_finished = result.as_ref().is_ok_and(|model| !model.training.stopped_early);
        let is_whole = result.is_ok() && !is_interrupted();
        let path = match &self.save_answers {
            // What an earlier run has saved may be worth far more than a part of this one.
            Some(path) if result.is_ok() || are_new => {
                free_name(path, |path| !is_whole && is_stored(path))
            }
            None if !is_finished && are_new => self.new_file_beside_model(),
            Some(_) | None => return,
        };
        let rows = rows();
        let option = if self.sample.is_empty() { "--answers" } else { "--sample" };
        match answers::write(&path, &rows) {
            Ok(()) => status(format_args!(
                "Kept {}; give {option} {} to go on from them",
                count(rows.len(), if self.mealy { "trace" } else { "answer" }),
                path.display()
            )),
            Err(error) => note(format_args!("the answers are not kept: {}", spelled(&error))),
        }
    }

    fn new_file_beside_model(&self) -> PathBuf {
        let model = self.writing.output.iter().find(|path| path.extension().is_some());
        let model = model.map_or(Path::new("query"), PathBuf::as_path);
        let mut names = (1..).map(|number| model.with_extension(format!("answers-{number}.jsonl")));
        names.find(|path| !path.exists()).expect("the numbers do not run out")
    }
}
