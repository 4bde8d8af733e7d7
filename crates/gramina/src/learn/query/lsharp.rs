//! L# (Vaandrager, Garhewal, Rot and Wißmann, 2022), for an oracle that labels whole strings.
//!
//! The basis is a tree of prefixes, any two of which some suffix has shown apart. Each transition
//! out of it is asked about just enough to be apart from all states but one, by the suffixes that
//! promise to narrow them fastest.

use rustc_hash::FxHashMap;

use super::{Hypothesis, Learner, Teacher};
use crate::model::StateId;
use crate::{Result, Symbol};

/// A suffix's place, and the answer to a prefix with it.
type Observation = (usize, bool);

#[derive(Default)]
struct State {
    access: Vec<Symbol>,
    /// The suffixes whose answers are known.
    suffixes: Vec<usize>,
    /// How many transitions lead here.
    arrivals: u32,
}

pub(super) struct LSharp {
    basis: Vec<State>,
    suffixes: Vec<Vec<Symbol>>,
    places: FxHashMap<Vec<Symbol>, usize>,
    /// By suffix, then by state.
    answers: Vec<Vec<Option<bool>>>,
    /// What is known of each transition, in the order of the hypothesis. Those of the tree need nothing.
    frontier: Vec<Option<Vec<Observation>>>,
    hypothesis: Hypothesis,
}

impl LSharp {
    pub fn new(symbols: usize) -> Self {
        Self {
            basis: Vec::new(),
            suffixes: Vec::new(),
            places: FxHashMap::default(),
            answers: Vec::new(),
            frontier: Vec::new(),
            hypothesis: Hypothesis { symbols, ..Hypothesis::default() },
        }
    }

    fn place(&mut self, suffix: &[Symbol]) -> usize {
        self.places.get(suffix).copied().unwrap_or_else(|| {
            self.places.insert(suffix.to_vec(), self.suffixes.len());
            self.suffixes.push(suffix.to_vec());
            self.answers.push(Vec::new());
            self.suffixes.len() - 1
        })
    }

    #[inline]
    fn known(&self, state: StateId, suffix: usize) -> Option<bool> {
        *self.answers[suffix].get(state as usize)?
    }

    fn note(&mut self, state: StateId, (suffix, answer): Observation) {
        let (state, column) = (state as usize, &mut self.answers[suffix]);
        column.resize(column.len().max(state + 1), None);
        if column[state].replace(answer).is_none() {
            self.basis[state].suffixes.push(suffix);
        }
    }

    #[inline]
    fn ask(&mut self, teacher: &mut Teacher<'_>, state: StateId, suffix: usize) -> Result<bool> {
        if let Some(answer) = self.known(state, suffix) {
            return Ok(answer);
        }
        let answer = teacher.ask(&[&self.basis[state as usize].access, &self.suffixes[suffix]])?;
        self.note(state, (suffix, answer));
        Ok(answer)
    }

    /// The suffix that splits `candidates` most evenly, weighing each by the transitions that lead
    /// to it already. One whose answers are not all known would cost more questions.
    fn separator(&self, candidates: &[StateId]) -> usize {
        let known = &self.basis[candidates[0] as usize].suffixes;
        let balance = |&suffix: &usize| {
            let mut weights = [0, 0];
            for &state in candidates.iter().rev() {
                weights[usize::from(self.known(state, suffix)?)] +=
                    2 * self.basis[state as usize].arrivals + 1;
            }
            Some((weights[0].min(weights[1]), std::cmp::Reverse(suffix)))
                .filter(|balance| balance.0 > 0)
        };
        let parts_two = |&&suffix: &&usize| {
            self.known(candidates[1], suffix)
                .is_some_and(|answer| self.known(candidates[0], suffix) != Some(answer))
        };
        let best = known.iter().filter_map(balance).max().map(|balance| balance.1.0);
        best.or_else(|| known.iter().find(parts_two).copied())
            .expect("any two states of the basis are apart")
    }

    /// Asks about a transition until one of its `candidates` is left, and leads it there.
    fn identify(
        &mut self,
        teacher: &mut Teacher<'_>,
        transition: usize,
        candidates: &mut Vec<StateId>,
    ) -> Result<()> {
        let (source, symbol) = (
            transition / self.hypothesis.symbols,
            (transition % self.hypothesis.symbols) as Symbol,
        );
        while candidates.len() > 1 {
            let (suffix, mut kept) = (self.separator(candidates), 0);
            let answer =
                teacher.ask(&[&self.basis[source].access, &[symbol], &self.suffixes[suffix]])?;
            self.frontier[transition].get_or_insert_default().push((suffix, answer));
            for at in 0..candidates.len() {
                candidates[kept] = candidates[at];
                kept += usize::from(self.ask(teacher, candidates[at], suffix)? == answer);
            }
            candidates.truncate(kept);
        }
        self.hypothesis.next[transition] = candidates[0];
        self.basis[candidates[0] as usize].arrivals += 1;
        Ok(())
    }

    /// Adds a state to the basis, given `observations` that set it apart from all others.
    fn promote(
        &mut self,
        teacher: &mut Teacher<'_>,
        access: Vec<Symbol>,
        observations: Vec<Observation>,
    ) -> Result<()> {
        let (new, empty, mut candidates) =
            (self.basis.len() as StateId, self.place(&[]), Vec::new());
        self.basis.push(State { access, suffixes: Vec::new(), arrivals: 1 });
        observations.into_iter().for_each(|observation| self.note(new, observation));
        let accepting = self.ask(teacher, new, empty)?;
        self.hypothesis.accepting.push(accepting);
        let suffixes = self.suffixes.len();
        // Over a large alphabet, the states are few beside the transitions. To know all their answers
        // then costs little, and gives each transition the best choice of suffixes.
        if self.basis.len() <= self.hypothesis.symbols {
            for (state, suffix) in
                (0..=new).flat_map(|state| (0..suffixes).map(move |suffix| (state, suffix)))
            {
                self.ask(teacher, state, suffix)?;
            }
        }
        for transition in 0..self.frontier.len() {
            let Some(own) = &self.frontier[transition] else { continue };
            let mut apart =
                own.iter().any(|&(suffix, answer)| self.known(new, suffix) == Some(!answer));
            for at in 0..if apart { 0 } else { own.len() } {
                let (suffix, answer) = self.frontier[transition].as_deref().unwrap_or_default()[at];
                apart = apart || self.ask(teacher, new, suffix)? != answer;
            }
            if !apart {
                let old = self.hypothesis.next[transition];
                self.basis[old as usize].arrivals -= 1;
                candidates.splice(.., [old, new]);
                self.identify(teacher, transition, &mut candidates)?;
            }
        }
        for _ in 0..self.hypothesis.symbols {
            self.frontier.push(Some(Vec::with_capacity(8)));
            self.hypothesis.next.push(0);
            candidates.splice(.., 0..=new);
            self.identify(teacher, self.frontier.len() - 1, &mut candidates)?;
        }
        Ok(())
    }
}

impl Learner for LSharp {
    fn refine(
        &mut self,
        teacher: &mut Teacher<'_>,
        counterexample: Option<&[Symbol]>,
    ) -> Result<()> {
        let Some(string) = counterexample else {
            return self.promote(teacher, Vec::new(), Vec::new());
        };
        let truth = teacher.ask(&[string])?;
        while self.hypothesis.accepts(string) != truth {
            // Bisection finds a transition whose target differs from it on the rest of the string.
            let (mut low, mut high) = (0, string.len());
            while high - low > 1 {
                let middle = (low + high) / 2;
                let access = &self.basis[self.hypothesis.run(&string[..middle]) as usize].access;
                if teacher.ask(&[access, &string[middle..]])? == truth {
                    low = middle
                } else {
                    high = middle
                }
            }
            let (source, rest) =
                (self.hypothesis.run(&string[..low]) as usize, self.place(&string[high..]));
            let transition = source * self.hypothesis.symbols + string[low] as usize;
            let old = std::mem::replace(
                &mut self.hypothesis.next[transition],
                self.basis.len() as StateId,
            );
            self.basis[old as usize].arrivals -= 1;
            self.note(old, (rest, !truth));
            let mut observations = self.frontier[transition].take().unwrap_or_default();
            observations.push((rest, truth));
            self.promote(
                teacher,
                [&self.basis[source].access[..], &[string[low]]].concat(),
                observations,
            )?;
        }
        Ok(())
    }

    fn hypothesis(&self) -> &Hypothesis {
        &self.hypothesis
    }
}
