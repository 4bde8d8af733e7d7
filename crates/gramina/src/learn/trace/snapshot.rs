//! Copies the automaton as it stands after a step of a trace, so that it can be drawn.

use super::tracer::Tracer;
use crate::model::{Automaton, Colour, Dfa, Pdfa, Snapshot, StateId, Table};
use crate::{Class, REJECT, Sample};

/// The most states in an automaton that is drawn. A round number: larger pictures are hard to read.
const MAX_DRAWN_STATES: usize = 80;
/// So many of the first steps may have more, as it is there that the prefix tree collapses. Many
/// such pictures would make a report too large.
const EARLY_STEPS: usize = 10;
const MAX_EARLY_STATES: usize = 300;
/// Blocks that only negative strings reach make no states. With more blocks than this, it is not worth finding out.
const MAX_BLOCKS: usize = 3_000;

/// The automaton after the step with this `number`, with the name and colour of each state. `None` while it is too large.
pub(super) fn snapshot(tracer: &Tracer<'_>, number: usize) -> Option<Snapshot> {
    if tracer.partition.block_count() > MAX_BLOCKS {
        return None;
    }
    let (mut table, blocks) = tracer.partition.table();
    if table.state_count() > if number < EARLY_STEPS { MAX_EARLY_STATES } else { MAX_DRAWN_STATES }
    {
        return None;
    }
    let ends = tracer.tree.weigh(&mut table);
    let names = blocks.iter().map(|&block| tracer.name(block));
    let states = names.zip(colours(tracer, &table, &blocks)).collect();
    let automaton = if tracer.model.dfa().is_some() {
        Automaton::Dfa(Dfa { classes: classes(tracer.sample, &table), table })
    } else {
        Automaton::Pdfa(Pdfa::from_counts(table, ends))
    };
    Some(Snapshot { model: tracer.model.with_automaton(automaton), states })
}

/// The colour of each state of `table`, given the block of the partition behind each.
fn colours(tracer: &Tracer<'_>, table: &Table, blocks: &[StateId]) -> Vec<Colour> {
    let red_blocks: Vec<_> = tracer.reds.iter().map(|&red| tracer.partition.block(red)).collect();
    let mut colours = vec![Colour::White; blocks.len()];
    for state in table.ids().filter(|&state| red_blocks.contains(&blocks[state as usize])) {
        colours[state as usize] = Colour::Red;
        for transition in table.row(state) {
            let colour = &mut colours[transition.target as usize];
            if *colour == Colour::White {
                *colour = Colour::Blue;
            }
        }
    }
    colours
}

/// The class of each state of `table`: that of the strings that end there, if any do.
fn classes(sample: &Sample, table: &Table) -> Vec<Class> {
    let mut classes = vec![REJECT; table.state_count()];
    for example in sample.examples() {
        if let Some(state) = table.run(example.string) {
            classes[state as usize] = example.label.unwrap_or(REJECT);
        }
    }
    classes
}
