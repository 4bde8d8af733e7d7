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
    sketch: Sketch,
}

/// Which of the first 64 suffixes are known to be rejected, and which accepted. Those are the most
/// used, so they show nearly every apartness at the cost of two words.
#[derive(Clone, Copy, Default)]
struct Sketch([u64; 2]);

impl Sketch {
    /// Apart from any state.
    const FULL: Self = Self([u64::MAX; 2]);

    fn note(&mut self, (suffix, answer): Observation) {
        self.0[usize::from(answer)] |= 1u64.unbounded_shl(suffix as u32);
    }

    fn is_apart(self, Self([rejected, accepted]): Self) -> bool {
        self.0[0] & accepted | self.0[1] & rejected != 0
    }
}

pub(super) struct LSharp {
    basis: Vec<State>,
    /// For each state, 1 and twice the number of transitions that lead there.
    weights: Vec<u32>,
    suffixes: Vec<Vec<Symbol>>,
    places: FxHashMap<Vec<Symbol>, usize>,
    /// By suffix, then by state.
    answers: Vec<Vec<Option<bool>>>,
    /// What is known of each transition, in the order of the hypothesis. Those of the tree need nothing.
    frontier: Vec<Vec<Observation>>,
    sketches: Vec<Sketch>,
    hypothesis: Hypothesis,
}

impl LSharp {
    pub fn new(symbols: usize) -> Self {
        Self {
            basis: Vec::new(),
            weights: Vec::new(),
            sketches: Vec::new(),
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
            self.basis[state].sketch.note((suffix, answer));
        }
    }

    #[inline(always)]
    fn ask(&mut self, teacher: &mut Teacher<'_>, state: StateId, suffix: usize) -> Result<bool> {
        self.known(state, suffix).map_or_else(|| self.learn(teacher, state, suffix), Ok)
    }

    #[inline(never)]
    fn learn(&mut self, teacher: &mut Teacher<'_>, state: StateId, suffix: usize) -> Result<bool> {
        let answer = teacher.ask(&[&self.basis[state as usize].access, &self.suffixes[suffix]])?;
        self.note(state, (suffix, answer));
        Ok(answer)
    }

    /// The suffix that splits `candidates` most evenly, weighing each by the transitions that lead
    /// to it already. One whose answers are not all known would cost more questions.
    fn separator(&self, candidates: &[StateId]) -> usize {
        let known = &self.basis[candidates[0] as usize].suffixes;
        let total: u32 = candidates.iter().map(|&state| self.weights[state as usize]).sum();
        let balance = |&suffix: &usize| {
            let (answers, mut accepted) = (&self.answers[suffix][..], 0);
            for &state in candidates.iter().rev() {
                accepted +=
                    u32::from((*answers.get(state as usize)?)?) * self.weights[state as usize];
            }
            Some((accepted.min(total - accepted), std::cmp::Reverse(suffix)))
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
            self.frontier[transition].push((suffix, answer));
            self.sketches[transition].note((suffix, answer));
            for at in 0..candidates.len() {
                candidates[kept] = candidates[at];
                kept += usize::from(self.ask(teacher, candidates[at], suffix)? == answer);
            }
            candidates.truncate(kept);
        }
        self.hypothesis.next[transition] = candidates[0];
        self.weights[candidates[0] as usize] += 2;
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
        self.basis.push(State { access, ..State::default() });
        self.weights.push(3);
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
            if self.sketches[transition].is_apart(self.basis[new as usize].sketch) {
                continue;
            }
            let own = &self.frontier[transition];
            let mut apart =
                own.iter().any(|&(suffix, answer)| self.known(new, suffix) == Some(!answer));
            for at in 0..own.len() {
                let (suffix, answer) = self.frontier[transition][at];
                apart = apart || self.ask(teacher, new, suffix)? != answer;
            }
            if !apart {
                let old = self.hypothesis.next[transition];
                self.weights[old as usize] -= 2;
                candidates.splice(.., [old, new]);
                self.identify(teacher, transition, &mut candidates)?;
            }
        }
        for _ in 0..self.hypothesis.symbols {
            self.frontier.push(Vec::with_capacity(8));
            self.sketches.push(Sketch::default());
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
            self.weights[old as usize] -= 2;
            self.note(old, (rest, !truth));
            self.sketches[transition] = Sketch::FULL;
            let mut observations = std::mem::take(&mut self.frontier[transition]);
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
