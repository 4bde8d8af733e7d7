//! L* as Angluin gave it: an observation table, and every prefix of each counterexample.

use rustc_hash::FxHashMap;

use super::{Hypothesis, Learner, Teacher};
use crate::model::StateId;
use crate::{Result, Symbol};

pub(super) struct LStar {
    prefixes: Vec<Vec<Symbol>>,
    suffixes: Vec<Vec<Symbol>>,
    /// The rows so far, some of which lack the newest suffixes.
    rows: FxHashMap<Vec<Symbol>, Vec<bool>>,
    hypothesis: Hypothesis,
}

impl LStar {
    pub fn new(symbols: usize) -> Self {
        let hypothesis = Hypothesis { symbols, ..Hypothesis::default() };
        Self {
            prefixes: vec![Vec::new()],
            suffixes: vec![Vec::new()],
            rows: FxHashMap::default(),
            hypothesis,
        }
    }

    fn row(&mut self, teacher: &mut Teacher<'_>, prefix: &[Symbol]) -> Result<Vec<bool>> {
        let row = self.rows.entry(prefix.to_vec()).or_default();
        for suffix in &self.suffixes[row.len()..] {
            row.push(teacher.ask(&[prefix, suffix])?);
        }
        Ok(row.clone())
    }

    /// Closes the table and reads the hypothesis off it, or returns the suffix that it lacks to be
    /// consistent.
    fn close(&mut self, teacher: &mut Teacher<'_>) -> Result<Option<Vec<Symbol>>> {
        let (symbols, mut states) =
            (self.hypothesis.symbols, FxHashMap::<Vec<bool>, StateId>::default());
        let mut rows = Vec::new();
        let mut state_of = |row: Vec<bool>, rows: &mut Vec<Vec<bool>>| {
            *states.entry(row).or_insert_with_key(|row| {
                rows.push(row.clone());
                rows.len() as StateId - 1
            })
        };
        let mut own = Vec::new();
        for prefix in self.prefixes.clone() {
            own.push(state_of(self.row(teacher, &prefix)?, &mut rows));
        }
        let (mut next, mut at) = (FxHashMap::default(), 0);
        while let Some(prefix) = self.prefixes.get(at).cloned() {
            for symbol in 0..symbols as Symbol {
                let (longer, known) = ([&prefix[..], &[symbol]].concat(), rows.len());
                let target = state_of(self.row(teacher, &longer)?, &mut rows);
                if rows.len() > known {
                    self.prefixes.push(longer);
                    own.push(target);
                }
                let other = *next.entry((own[at], symbol)).or_insert(target);
                if let Some(column) = rows[other as usize]
                    .iter()
                    .zip(&rows[target as usize])
                    .position(|(a, b)| a != b)
                {
                    return Ok(Some([&[symbol], &self.suffixes[column][..]].concat()));
                }
            }
            at += 1;
        }
        let transitions = (0..rows.len() as StateId)
            .flat_map(|state| (0..symbols as Symbol).map(move |symbol| (state, symbol)));
        self.hypothesis = Hypothesis {
            symbols,
            next: transitions.map(|key| next[&key]).collect(),
            accepting: rows.iter().map(|row| row[0]).collect(),
        };
        Ok(None)
    }
}

impl Learner for LStar {
    fn refine(
        &mut self,
        teacher: &mut Teacher<'_>,
        counterexample: Option<&[Symbol]>,
    ) -> Result<()> {
        let string = counterexample.unwrap_or_default();
        for prefix in (1..=string.len()).map(|length| string[..length].to_vec()) {
            self.prefixes.extend((!self.prefixes.contains(&prefix)).then_some(prefix));
        }
        while let Some(suffix) = self.close(teacher)? {
            self.suffixes.push(suffix);
        }
        Ok(())
    }

    fn hypothesis(&self) -> &Hypothesis {
        &self.hypothesis
    }
}
