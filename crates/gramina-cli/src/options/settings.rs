//! The options that say what to learn.

use std::path::{Path, PathBuf};

use clap::Args;
use gramina::learn::{
    Knowledge, Method, Noise, Options, Order, SmoothingKind, Start, Topology, Trainer,
};
use gramina::{Model, Result, Split};

use super::{choice, share};

#[derive(Args)]
#[command(next_help_heading = "Method")]
pub struct Settings {
    /// How to learn [default: the better of search and classifier for labelled strings, the best of mealy, ostia and translator for pairs, else pdfa]
    #[arg(short, long, value_parser = choice::<Method>(), ignore_case = true)]
    method: Option<Method>,
    /// The order in which rpni takes the prefixes [default: shortlex]
    #[arg(long, value_parser = choice::<Order>(), ignore_case = true)]
    order: Option<Order>,
    /// Tolerate wrong labels, wrong outputs or stray values, at this rate or an estimated one, and list them
    #[arg(long, value_name = "RATE", num_args = 0..=1, require_equals = true, value_parser = share)]
    noise: Option<Option<f64>>,
    /// The most states that the DFA may have
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// Accept or, with ostia, answer only strings that this model or regular expression accepts
    #[arg(long, value_name = "MODEL", allow_hyphen_values = true)]
    within: Option<PathBuf>,
    /// Accept every string that this model or regular expression accepts
    #[arg(long, value_name = "MODEL", allow_hyphen_values = true)]
    includes: Option<PathBuf>,
    /// The precision of alergia, rlips, mdi or mdp [default: chosen on held-out strings; 0.0001 for mdp]
    #[arg(long, allow_negative_numbers = true)]
    alpha: Option<f64>,
    /// How a probabilistic model treats what it has not seen [default: back-off; pdfa chooses]
    #[arg(long, value_parser = choice::<SmoothingKind>(), ignore_case = true)]
    smoothing: Option<SmoothingKind>,
    /// The length of the n-grams of ktss, markov or translator [default: chosen on held-out strings]
    #[arg(short)]
    k: Option<usize>,
    /// The most outputs that a translator writes for one input [default: chosen on held-out pairs]
    #[arg(long, value_name = "N")]
    max_chunk: Option<usize>,
    /// The number of states of an hmm or pnfa [default: chosen on held-out strings]
    #[arg(long, value_name = "N")]
    states: Option<usize>,
    /// Which moves an hmm or pnfa may make [default: ergodic]
    #[arg(long, value_parser = choice::<Topology>(), ignore_case = true)]
    topology: Option<Topology>,
    /// How an hmm or pnfa is trained [default: gibbs]
    #[arg(long, value_parser = choice::<Trainer>(), ignore_case = true)]
    trainer: Option<Trainer>,
    /// Where that training starts [default: random]
    #[arg(long, value_parser = choice::<Start>(), ignore_case = true)]
    start: Option<Start>,
    /// Do exactly this many iterations of the trainer
    #[arg(long, value_name = "N")]
    iterations: Option<usize>,
    /// Learn a distribution from the strings with this label; may repeat
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    normal: Vec<String>,
    /// How strings split [default: words if they have spaces inside, else chars]
    #[arg(long, value_parser = choice::<Split>(), ignore_case = true)]
    pub symbols: Option<Split>,
}

impl Settings {
    /// The files that it names.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.within.iter().chain(&self.includes).map(PathBuf::as_path)
    }

    pub fn options(&self) -> Result<Options> {
        let load = |path: &Option<PathBuf>| path.as_ref().map(Model::load).transpose();
        Ok(Options {
            knowledge: Knowledge { within: load(&self.within)?, includes: load(&self.includes)? },
            method: self.method,
            order: self.order,
            noise: self.noise.map(|rate| rate.map_or(Noise::Estimate, Noise::Rate)),
            max_states: self.max_states,
            alpha: self.alpha,
            smoothing: self.smoothing,
            k: self.k,
            max_chunk: self.max_chunk,
            states: self.states,
            topology: self.topology,
            trainer: self.trainer,
            start: self.start,
            iterations: self.iterations,
            normal: self.normal.clone(),
            ..Options::default()
        })
    }
}
