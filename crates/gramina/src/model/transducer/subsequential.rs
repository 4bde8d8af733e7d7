//! Subsequential transducers, which write a string on each transition and one more at the end.

use serde::{Deserialize, Serialize};

use super::Sides;
use crate::error::require;
use crate::model::{
    Diagram, DiagramEdge, DiagramState, Draw, FindPath, Legend, START, Size, StateId, Structure,
    Table, Transduce,
};
use crate::{Alphabet, EMPTY_STRING, Error, Result, Symbol};

/// A deterministic automaton that computes a function from strings to strings.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Transducer {
    table: Table,
    /// What each transition writes, in the table's order.
    outputs: Vec<Vec<Symbol>>,
    /// What each state writes last. No input may end where there is `None`.
    ends: Vec<Option<Vec<Symbol>>>,
    sides: Sides,
    /// All of those as text, which a diagram borrows.
    #[serde(skip)]
    spellings: Box<Alphabet>,
}

/// The form in a model file, before it is checked.
#[derive(Deserialize)]
struct Stored {
    table: Table,
    outputs: Vec<Vec<Symbol>>,
    ends: Vec<Option<Vec<Symbol>>>,
    sides: Sides,
}

impl TryFrom<Stored> for Transducer {
    type Error = Error;

    fn try_from(Stored { table, outputs, ends, sides }: Stored) -> Result<Self> {
        Self::new(table, outputs, ends, sides)
    }
}

impl Transducer {
    /// `outputs` has what each transition of `table` writes, and `ends` what each state does if the input may end there.
    pub fn new(
        table: Table,
        outputs: Vec<Vec<Symbol>>,
        ends: Vec<Option<Vec<Symbol>>>,
        sides: Sides,
    ) -> Result<Self> {
        require(
            outputs.len() == table.transitions().len() && ends.len() == table.state_count(),
            "not every transition and state has one output",
        )?;
        let strings = || outputs.iter().chain(ends.iter().flatten());
        require(
            strings().flatten().all(|&output| output < sides.outputs.unknown()),
            "an output is not in the alphabet",
        )?;
        let spellings: Vec<String> = strings().map(|string| spell(&sides, string)).collect();
        let spellings = Alphabet::new(spellings.iter().map(String::as_str)).into();
        Ok(Self { table, outputs, ends, sides, spellings })
    }

    /// Its transitions. Their weights count the training pairs that take them.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// What each transition writes, in the table's order.
    pub fn outputs(&self) -> &[Vec<Symbol>] {
        &self.outputs
    }

    /// What `state` writes last, if an input may end there.
    pub fn end(&self, state: StateId) -> Option<&[Symbol]> {
        self.ends[state as usize].as_deref()
    }

    /// Its transitions and all that it writes, as one count.
    pub(crate) fn length(&self) -> usize {
        self.outputs.iter().chain(self.ends.iter().flatten()).map(|string| 1 + string.len()).sum()
    }
}

fn spell(sides: &Sides, string: &[Symbol]) -> String {
    if string.is_empty() {
        EMPTY_STRING.into()
    } else {
        sides.units[1].split().join(&sides.outputs.names_of(string))
    }
}

impl Structure for Transducer {
    fn title(&self) -> String {
        "Transducer".into()
    }

    fn size(&self) -> Size {
        self.table.size()
    }

    fn notes(&self) -> Vec<String> {
        vec![self.sides.describe()]
    }

    fn transition_function(&self) -> Option<&Table> {
        Some(&self.table)
    }
}

impl Transduce for Transducer {
    fn output_alphabet(&self) -> &Alphabet {
        &self.sides.outputs
    }

    fn transduce(&self, string: &[Symbol]) -> Option<Vec<Symbol>> {
        let mut state = START;
        let mut outputs = Vec::new();
        for &input in string {
            let at = self.table.find(state, input)?;
            outputs.extend(&self.outputs[at]);
            state = self.table.transitions()[at].target;
        }
        outputs.extend(self.end(state)?);
        Some(outputs)
    }

    fn sides(&self) -> Option<&Sides> {
        Some(&self.sides)
    }

    fn step_outputs(&self) -> &Alphabet {
        &self.spellings
    }
}

impl FindPath for Transducer {
    fn path(&self, string: &[Symbol]) -> Option<Vec<StateId>> {
        self.table.path(string)
    }
}

impl Draw for Transducer {
    fn diagram<'a>(&self, legend: Legend<'a>) -> Diagram<'a> {
        let text = |string: &[Symbol]| {
            legend.output(Some(self.spellings.symbol(&spell(&self.sides, string))))
        };
        let edge = |at: usize| {
            let transition = self.table.transitions()[at];
            DiagramEdge {
                target: transition.target as usize,
                symbol: Some(legend.symbol(transition.symbol)),
                output: Some(text(&self.outputs[at])),
                count: legend.count(transition.weight),
                ..DiagramEdge::default()
            }
        };
        let state = |state| DiagramState {
            initial: f64::from(state == START),
            accepting: self.end(state).is_some(),
            output: self.end(state).filter(|string| !string.is_empty()).map(text),
            edges: self.table.span(state).map(edge).collect(),
            ..DiagramState::default()
        };
        self.table.ids().map(state).collect()
    }
}
