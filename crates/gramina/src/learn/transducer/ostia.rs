//! OSTIA (Oncina, García and Vidal, 1993), with a data-driven order of merges, and a domain (Oncina and Varó, 1996).
//!
//! The blue state that most pairs reach is decided first, since its outputs are the surest. It merges into the red state
//! with the most evidence, or else becomes red.

use std::cmp::Reverse;

use super::held_out::{Errors, Fold, folds};
use super::onward::{Onward, Span};
use super::{TransducerRecord, outputs_of, units};
use crate::display::quoted;
use crate::error::message;
use crate::learn::merge::PrefixTree;
use crate::learn::{Learner, LearnsFrom};
use crate::model::{START, Sides, StateId, Table, Transducer};
use crate::{
    ACCEPT, Alphabet, Control, Error, Model, Result, Sample, Setting, Split, Symbol, Unit,
};

/// Without a time limit, it gives up after so many steps, and some more for each node of the tree.
/// These are round numbers, which bound the work on pairs that no small transducer explains.
const MAX_WORK: u64 = 2_000_000_000;
const WORK_PER_NODE: u64 = 200;
/// The same for a brief try.
const BRIEF_WORK: u64 = 3_000_000;
const BRIEF_WORK_PER_NODE: u64 = 30;

/// Learns a subsequential transducer that agrees with every pair. It suits exact functions.
///
/// ```
/// use gramina::Sample;
/// use gramina::learn::{Learner, Ostia};
///
/// let pairs = [("", ""), ("a", "x"), ("b", "yz"), ("aa", "xx"), ("ab", "xyz"), ("ba", "yzx")];
/// let fit = Ostia::default().fit(&Sample::from_pairs(&pairs)?)?;
/// assert_eq!(fit.translate("bba", 1)?[0].text, "yzyzx");
/// # Ok::<(), gramina::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Ostia {
    pub(in crate::learn) within: Option<Model>,
}

impl Ostia {
    /// The inputs that make sense. The transducer answers no others, which lets it tell more states apart.
    #[must_use]
    pub fn within(self, domain: Model) -> Self {
        Self { within: Some(domain) }
    }

    /// The units that are worth trying. Decomposing letters would only add states.
    pub(super) fn units(&self, sample: &Sample) -> Vec<[Unit; 2]> {
        let mut all = units::candidates(sample, outputs_of(sample));
        all.retain(|units| !units.contains(&Unit::DecomposedLetters));
        let [(_, is_guess), _] = sample.units();
        if let Some(domain) = self.within.as_ref().filter(|_| is_guess) {
            for units in &mut all {
                units[0] = domain.split.into();
            }
            all.dedup();
        }
        all
    }

    /// The transducer of `sample`, which is in these `units`. `None` if it `is_brief` or has a time limit, and that is not enough.
    fn merge(
        &self,
        sample: &Sample,
        units: [Unit; 2],
        is_brief: bool,
        control: &Control,
    ) -> Result<Option<Transducer>> {
        check_is_function(sample)?;
        let tree = PrefixTree::distinct(sample);
        let domains = self.domain_states(sample, &tree)?;
        let nodes = tree.nodes().len() as u64;
        let max_work = match (is_brief, control.time_left()) {
            (true, _) => BRIEF_WORK + BRIEF_WORK_PER_NODE * nodes,
            (false, None) => MAX_WORK + WORK_PER_NODE * nodes,
            (false, Some(_)) => u64::MAX,
        };
        let mut onward = Onward::new(sample, &tree);
        onward.nodes[START as usize].is_red = true;
        let mut reds = vec![START];
        while let Some((parent, place)) = busiest_blue(&mut onward, &reds) {
            if onward.work > max_work || control.should_stop() {
                return Ok(None);
            }
            let blue = onward.nodes[parent as usize].edges[place].target;
            let evidence = |&red: &StateId| {
                let evidence = onward.merge(parent, place, red);
                onward.undo();
                evidence.map(|evidence| (evidence, Reverse(red)))
            };
            let best = reds
                .iter()
                .filter(|&&red| domains[red as usize] == domains[blue as usize])
                .filter_map(evidence)
                .max();
            if let Some((_, Reverse(red))) = best {
                onward.merge(parent, place, red);
                onward.keep();
            } else {
                onward.nodes[blue as usize].is_red = true;
                reds.push(blue);
            }
        }
        transducer(&onward, sample, units).map(Some)
    }

    /// The errors of brief tries on held-out pairs of `sample`, which is in these `units`. `None` if one finds nothing.
    pub(super) fn errors(
        &self,
        sample: &Sample,
        units: [Unit; 2],
        control: &Control,
    ) -> Option<Errors> {
        let errors = |Fold { train, held_out }| {
            Some(Errors::of(&self.merge(&train, units, true, control).ok()??, &held_out))
        };
        folds(sample, usize::MAX, control).into_iter().map(errors).sum()
    }

    /// The state of the domain's minimal DFA at each node of the `tree`. Fails if an input is outside the domain.
    fn domain_states(&self, sample: &Sample, tree: &PrefixTree) -> Result<Vec<Option<StateId>>> {
        let mut states = vec![Some(START); tree.nodes().len()];
        let Some(domain) = &self.within else { return Ok(states) };
        let no_language = || {
            Error::usage(message![
                Setting::Within,
                " needs a model that accepts and rejects, or a regular expression"
            ])
        };
        let dfa = domain
            .automaton
            .language()
            .filter(|_| domain.classes.is_polar())
            .ok_or_else(no_language)?
            .to_dfa()?
            .minimise();
        let symbols = sample.alphabet().numbered_in(&domain.alphabet);
        for (at, node) in tree.nodes().iter().enumerate().skip(1) {
            states[at] = states[node.parent as usize]
                .and_then(|state| dfa.table().next(state, symbols[node.symbol as usize]));
        }
        let is_inside = |node: StateId| {
            states[node as usize].is_some_and(|state| dfa.classes()[state as usize] == ACCEPT)
        };
        if let Some((pair, _)) =
            sample.pairs().zip(tree.examples()).find(|&(_, &node)| !is_inside(node))
        {
            let input = quoted(&sample.alphabet().spell(pair.input, sample.split()));
            return Err(pair.place.error(message![
                format!("the input {input} is outside the language of "),
                Setting::Within
            ]));
        }
        Ok(states)
    }
}

impl Learner for Ostia {
    type Automaton = Transducer;
    type Record = TransducerRecord;

    const NAME: &str = "ostia";
    const LEARNS_FROM: LearnsFrom = LearnsFrom::Pairs;

    fn own_symbols(record: &TransducerRecord) -> Option<(&Alphabet, Split)> {
        Some(record.symbols())
    }

    /// Of several kinds of symbol, it takes that which gives the shortest transducer. Each gets a brief try first.
    fn train(&self, sample: &Sample, control: &Control) -> Result<(Transducer, TransducerRecord)> {
        let all_units = self.units(sample);
        for (is_brief, tried) in [(true, &all_units[..]), (false, &all_units[..1])] {
            let mut found = Vec::new();
            for &units in tried {
                let split = sample.in_units(units)?;
                let (transducer, errors) = rayon::join(
                    || self.merge(&split, units, is_brief, control),
                    || self.errors(&split, units, control),
                );
                let accuracy = errors.filter(|errors| errors.inputs > 0).map(Errors::accuracy);
                let record = TransducerRecord {
                    within: self.within.is_some(),
                    accuracy,
                    ..TransducerRecord::new(&split, units)
                };
                found.extend(transducer?.map(|transducer| (transducer, record)));
            }
            if let Some(shortest) =
                found.into_iter().min_by_key(|(transducer, _)| transducer.length())
            {
                return Ok(shortest);
            }
        }
        Err(Error::limit(message![
            "ostia found no transducer in time; if these pairs follow no exact rule give ",
            Setting::Method.to("translator"),
            ", and otherwise a longer ",
            Setting::TimeLimit,
        ]))
    }
}

fn check_is_function(sample: &Sample) -> Result<()> {
    let Some((first, second)) =
        sample.pairs().zip(sample.pairs().skip(1)).find(|(a, b)| a.input == b.input)
    else {
        return Ok(());
    };
    let input = quoted(&sample.alphabet().spell(first.input, sample.split()));
    Err(Error::data(message![
        format!(
            "the input {input} has one output at {} and another at {}; correct or remove one of them, or give ",
            first.place, second.place
        ),
        Setting::Method.to("translator"),
    ]))
}

/// The source and the place of the edge from a red state to another that most pairs take. The first wins a tie.
fn busiest_blue(onward: &mut Onward, reds: &[StateId]) -> Option<(StateId, usize)> {
    let mut best = None;
    let mut most = 0;
    for &red in reds {
        let edges = &onward.nodes[red as usize].edges;
        onward.work += 1 + edges.len() as u64 / 4;
        for (place, edge) in edges.iter().enumerate() {
            if edge.visits > most && !onward.nodes[edge.target as usize].is_red {
                best = Some((red, place));
                most = edge.visits;
            }
        }
    }
    best
}

/// The red states as a transducer. If all outputs start alike, a copy of the start writes that first.
fn transducer(onward: &Onward, sample: &Sample, units: [Unit; 2]) -> Result<Transducer> {
    let start = (START, !onward.string(onward.first).is_empty());
    let (table, states) = Table::explore(sample.alphabet().len(), start, |(state, _), edges| {
        let own = onward.nodes[state as usize].edges.iter();
        edges.extend(own.map(|edge| (edge.input, (edge.target, false), f64::from(edge.visits))));
    });
    let written = |is_first: bool, span: Span| -> Vec<Symbol> {
        [if is_first { onward.string(onward.first) } else { &[] }, onward.string(span)].concat()
    };
    let mut outputs = Vec::new();
    let mut ends = Vec::new();
    for (state, is_first) in states {
        let node = &onward.nodes[state as usize];
        outputs.extend(node.edges.iter().map(|edge| written(is_first, edge.output)));
        ends.push(node.end.map(|end| written(is_first, end)));
    }
    Transducer::new(
        table,
        outputs,
        ends,
        Sides { units, outputs: outputs_of(sample).clone().into() },
    )
}
