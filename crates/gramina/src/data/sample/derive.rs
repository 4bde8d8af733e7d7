//! Samples that are made from another, with its classes and its places but with other strings.

use std::sync::Arc;

use super::sort::distinct_rows;
use super::{Row, Sample, Shared};
use crate::data::interner::Interner;
use crate::{Alphabet, Class, Split, Symbol};

impl Sample {
    /// The same examples, each read backwards.
    pub(crate) fn reversed(&self) -> Self {
        let strings = self.rows.iter().map(|row| (*row, self.names(row).rev()));
        self.derived(self.split(), self.alphabet().names(), strings)
    }

    /// The same examples and some `more`, whose `origin` stands for a file in messages.
    pub(crate) fn with_more(&self, origin: &str, more: &[(Vec<String>, Class)]) -> Self {
        let own = self.rows.iter().map(|row| (*row, self.names(row).collect::<Vec<_>>()));
        let file = self.shared.files.len() as u32;
        let added = more.iter().zip(1..).map(|((names, class), line)| {
            let row =
                Row { start: 0, end: 0, label: Some(*class), output: 0, count: 1, file, line };
            (row, names.iter().map(String::as_str).collect())
        });
        let mut sample = self.derived(self.split(), self.alphabet().names(), own.chain(added));
        Arc::get_mut(&mut sample.shared).expect("it is new").files.push(origin.into());
        sample
    }

    pub(super) fn names(&self, row: &Row) -> impl DoubleEndedIterator<Item = &str> {
        row.string(&self.shared.symbols).iter().map(|&symbol| self.alphabet().name(symbol))
    }

    /// The sample of these `strings`, whose rows give all else. Its alphabet holds the `known` names too.
    pub(super) fn derived<'a, S: IntoIterator<Item = &'a str>>(
        &self,
        split: Split,
        known: impl IntoIterator<Item = &'a str>,
        strings: impl Iterator<Item = (Row, S)>,
    ) -> Self {
        let mut names = Interner::default();
        for name in known {
            names.intern(name);
        }
        let mut symbols: Vec<Symbol> = Vec::new();
        let mut rows = Vec::new();
        for (row, string) in strings {
            let start = symbols.len() as u32;
            symbols.extend(string.into_iter().map(|name| names.intern(name)));
            rows.push(Row { start, end: symbols.len() as u32, ..row });
        }
        let alphabet = Alphabet::renumbering(&names, &mut symbols);
        let rows = distinct_rows(&rows, &symbols, alphabet.len());
        let shared = Shared {
            alphabet,
            split,
            classes: self.classes().clone(),
            labels_are_signs: self.shared.labels_are_signs,
            reading: self.reading().clone(),
            symbols,
            files: self.shared.files.clone(),
            outputs: self.shared.outputs.clone(),
            spacings: None,
            times: Vec::new(),
        };
        Self { shared: Arc::new(shared), rows }
    }
}
