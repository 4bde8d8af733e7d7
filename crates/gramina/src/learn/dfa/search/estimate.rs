//! Estimates the accuracy of the DFA that a search has found, by cross-validation.
//!
//! To repeat the whole search for each fold would take too long, and a narrow beam alone would
//! measure a weaker learner, which may never find the rule that the search did. So where the DFA
//! has found a rule, each fold is told the busiest part of it, and decides the rest without the
//! held-out strings. A fold is told as little as lets it do about as well as the search. The
//! constants were chosen by comparing estimates with the truth on generated targets.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::SIDE_WORK;
use crate::Control;
use crate::apply::Confusion;
use crate::learn::anytime::{AnytimeSearch, Assumption, Guide, NARROW, Problem, Scored};
use crate::learn::merge::Beam;
use crate::learn::select::description_length::verdict;
use crate::learn::select::validate::cross_validate;
use crate::model::{Dfa, START, Table};

/// The shares of a DFA's transitions that a fold may be told, in the order in which they are tried.
/// One that compresses, but not convincingly, holds more of the held-out labels, and tells less.
const TOLD_IF_CONVINCING: [f64; 3] = [0.5, 0.75, 0.9];
const TOLD_IF_COMPRESSING: [f64; 2] = [0.25, 0.5];
/// Random labels let a DFA save this many bits less than once in sixteen times.
const LUCKY_BITS: f64 = 4.0;
/// A fold has done about as well as the search if it saves this share of the bits that its DFA saves.
const MATCHING_SAVINGS: f64 = 0.8;

/// How often a small sample is dealt into folds.
const MAX_DEALS: u64 = 4;

/// How the best DFA of `search` does on held-out strings. `None` if that could not be measured.
pub(super) fn estimate(search: &AnytimeSearch<'_>, control: &Control) -> Option<Confusion> {
    let best = search.best.as_ref()?;
    let beam = search.beam(NARROW, control.allowed(SIDE_WORK));
    let shares = told_shares(search, best);
    cross_validate(search.problem.sample, MAX_DEALS, control, |train| {
        let problem = Problem::new(search.problem.assumption, train);
        if shares.is_empty() {
            return Some(problem.solve(beam, None, control).scored?.dfa);
        }
        relearn(&problem, best, shares, beam, control)
    })
}

/// Only a DFA that compresses the sample holds too little of it to give the answers away.
fn told_shares(search: &AnytimeSearch<'_>, best: &Scored) -> &'static [f64] {
    let problem = &search.problem;
    if problem.plain_bits - best.bits < LUCKY_BITS {
        &[]
    } else if search.is_convincing() {
        &TOLD_IF_CONVINCING
    } else if problem.assumption == Assumption::Labels
        && verdict(&best.dfa, problem.sample).compresses()
    {
        &TOLD_IF_COMPRESSING
    } else {
        &[]
    }
}

/// Learns the `problem` of one fold, from as little of `best` as it takes.
fn relearn(
    problem: &Problem<'_>,
    best: &Scored,
    shares: &[f64],
    beam: Beam,
    control: &Control,
) -> Option<Dfa> {
    // This weighs the transitions by the fold's own strings.
    let found = problem.score(best.dfa.table().clone());
    let enough_bits = problem.plain_bits - MATCHING_SAVINGS * (problem.plain_bits - found.bits);
    let mut relearned = None;
    for &share in shares {
        let table = &busiest_part(found.dfa.table(), share);
        let guide = Guide { table, trusts: &mut |_| true };
        let scored = problem.solve(beam, Some(guide), control).scored?;
        relearned = Some(scored.dfa);
        if scored.bits <= enough_bits {
            break;
        }
    }
    relearned
}

/// A `share` of the transitions of `table`. They grow from the start, so that a busy one is never
/// cut off: each is the busiest that leaves a state which the earlier ones reach.
fn busiest_part(table: &Table, share: f64) -> Table {
    let mut rows = vec![Vec::new(); table.state_count()];
    let mut is_reached = vec![false; table.state_count()];
    let mut frontier = BinaryHeap::new();
    let mut state = START;
    for _ in 0..(share * table.transitions().len() as f64) as usize {
        if !is_reached[state as usize] {
            is_reached[state as usize] = true;
            for (at, transition) in table.row(state).iter().enumerate() {
                frontier.push((transition.weight as u64, Reverse((state, at))));
            }
        }
        let Some((_, Reverse((source, at)))) = frontier.pop() else { break };
        let transition = table.row(source)[at];
        rows[source as usize].push(transition);
        state = transition.target;
    }
    for row in &mut rows {
        row.sort_by_key(|transition| transition.symbol);
    }
    Table::from_sorted(table.symbol_count(), rows)
}
