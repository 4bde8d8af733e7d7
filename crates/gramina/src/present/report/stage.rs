//! A model that is being made into a scene, and what lights up on it for a string or a symbol.

use super::section::{Action, Mark};
use crate::model::DiagramState;
use crate::present::picture::Overview;
use crate::{Model, Result, Symbol};

/// So many of the last states of a path are lit. It keeps the page small.
const MAX_LIT_STATES: usize = 200;

pub(super) struct Stage<'a> {
    /// That of its scene.
    pub index: usize,
    pub model: &'a Model,
    /// `None` if the model is made of several automata.
    pub overview: Option<Overview<'a>>,
}

impl<'a> Stage<'a> {
    /// The opening picture has the last step of each `pinned` string, as far as there is room.
    pub fn new(index: usize, model: &'a Model, pinned: &[&[String]]) -> Result<Self> {
        let overview =
            model.automaton.drawable().map(|_| Overview::new(model, pinned)).transpose()?;
        Ok(Self { index, model, overview })
    }

    /// Shows this scene, with a `mark`.
    pub fn action(&self, mark: Option<Mark>) -> Action {
        Action { scene: self.index, marks: Vec::from_iter(mark), ..Action::default() }
    }

    /// The states to light for `names`, as far as they have a path.
    pub fn path(&self, names: &[String]) -> Vec<usize> {
        let mut path =
            self.overview.as_ref().map(|overview| overview.path(names)).unwrap_or_default();
        path.split_off(path.len().saturating_sub(MAX_LIT_STATES))
    }

    /// Points out the `event` after `prefix`, where `None` is the end. If the prefix leaves the automaton, it is there.
    pub fn mark(&self, prefix: &[String], event: Option<&String>) -> Option<Mark> {
        let path = self.overview.as_ref()?.path(prefix);
        let event = event.filter(|_| path.len() > prefix.len());
        Some(Mark {
            symbol: event.map(|name| self.model.alphabet.symbol(name)),
            ..Mark::state(*path.last()?)
        })
    }

    /// Points out a symbol wherever it is read. In an HMM, those are the states that are likeliest to emit it.
    pub fn mark_anywhere(&self, symbol: Symbol) -> Option<Mark> {
        let states = &self.overview.as_ref()?.states;
        let name = self.model.alphabet.name(symbol);
        let chance = |state: &DiagramState<'_>| -> f64 {
            let emissions =
                state.emissions.iter().chain(state.edges.iter().flat_map(|edge| &edge.emissions));
            emissions.filter(|(own, _)| *own == name).map(|(_, chance)| chance).sum()
        };
        let has_symbols = states[0].edges.iter().any(|edge| edge.symbol.is_some());
        if has_symbols {
            return Some(Mark { from: None, symbol: Some(symbol) });
        }
        let top = states.iter().map(chance).fold(f64::MIN_POSITIVE, f64::max);
        let likely = (0..states.len()).filter(|&state| chance(&states[state]) >= top / 2.0);
        Some(Mark { from: Some(likely.collect()), symbol: None })
    }
}
