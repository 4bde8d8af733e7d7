//! Samples of pairs, in which each string of inputs has a string of outputs.
//!
//! How the two sides split into symbols is known only when all pairs are in, so a builder keeps
//! them as text until then.

use super::{Sample, SampleBuilder};
use crate::data::interner::Interner;
use crate::display::count;
use crate::{Alphabet, Error, Place, Record, Result, Split, Symbol, Text, Unit};

/// A distinct pair, and how often it occurs.
#[derive(Clone, Copy, Debug)]
pub struct Pair<'a> {
    /// Its inputs, in the sample's alphabet.
    pub input: &'a [Symbol],
    /// Its outputs, in the sample's [output alphabet](Sample::output_alphabet).
    pub output: &'a [Symbol],
    /// How often it occurs.
    pub count: u32,
    /// Where it first occurs.
    pub place: Place<'a>,
}

/// The output sides of a sample.
#[derive(Clone, Debug)]
pub(super) struct Outputs {
    alphabet: Alphabet,
    /// They are distinct and in order, so their indices compare as they do.
    strings: Vec<Vec<Symbol>>,
    split: Split,
    /// Whether the symbols of the inputs, and of the outputs, were only guessed.
    are_guessed: [bool; 2],
}

/// The output side of each row of a builder.
#[derive(Clone, Debug, Default)]
pub(super) struct OutputBuilder {
    words: Interner,
    strings: Vec<Vec<Symbol>>,
    /// Whether some output is known to be of words, as it has a space or is a list.
    has_words: bool,
    /// Whether some pair has sides whose characters cannot answer each other.
    has_unequal_sides: bool,
    has_long_input: bool,
    has_lists: bool,
    /// Whether the inputs split as [`Self::input_split`] has guessed.
    pub is_input_guessed: bool,
}

impl OutputBuilder {
    pub fn len(&self) -> usize {
        self.strings.len()
    }

    pub fn add(&mut self, input: Text<'_>, output: Text<'_>) {
        let mut string = Vec::with_capacity(self.strings.last().map_or(0, Vec::len));
        for word in output.symbols(Split::Words) {
            string.push(self.words.intern(word));
        }
        self.has_lists |= !matches!(output, Text::Plain(_));
        self.has_words |= string.len() > 1 || !matches!(output, Text::Plain(_));
        if !self.has_words {
            let [inputs, outputs] = [input, output].map(|side| side.symbols(Split::Chars).count());
            self.has_unequal_sides |= inputs != outputs;
        }
        self.has_long_input = self.has_long_input || input.symbols(Split::Words).nth(1).is_some();
        self.strings.push(string);
    }

    /// How the inputs split, unless the user or the format says. Those without spaces are of
    /// characters if the outputs show that they have several symbols.
    pub fn input_split(&self) -> Split {
        let has_long_output = self.strings.iter().any(|string| string.len() > 1);
        let are_spelled = has_long_output || !(self.has_unequal_sides || self.has_words);
        if are_spelled && !self.has_long_input { Split::Chars } else { Split::Words }
    }

    /// The outputs, and the index among them of each row's.
    pub fn finish(mut self, input_split: Split) -> (Outputs, Vec<u32>) {
        let are_chars = !self.has_words && (input_split == Split::Chars || self.has_long_input);
        if are_chars {
            let words = std::mem::take(&mut self.words);
            for string in &mut self.strings {
                let text = Text::Plain(string.first().map_or("", |&word| words.name(word)));
                *string = text.symbols(Split::Chars).map(|name| self.words.intern(name)).collect();
            }
        }
        let names = || self.words.names().iter().map(String::as_str);
        let alphabet = Alphabet::new(names());
        let renumbered: Vec<Symbol> = names().map(|name| alphabet.symbol(name)).collect();
        for symbol in self.strings.iter_mut().flatten() {
            *symbol = renumbered[*symbol as usize];
        }
        let mut indices = vec![0; self.strings.len()];
        let mut by_string: Vec<_> = self.strings.into_iter().zip(0..).collect();
        by_string.sort_unstable();
        let mut strings = Vec::new();
        for (string, row) in by_string {
            if strings.last() != Some(&string) {
                strings.push(string);
            }
            indices[row] = strings.len() as u32 - 1;
        }
        let split = if are_chars { Split::Chars } else { Split::Words };
        (
            Outputs {
                alphabet,
                strings,
                split,
                are_guessed: [self.is_input_guessed, !self.has_lists],
            },
            indices,
        )
    }
}

impl Sample {
    /// A sample of pairs of inputs and outputs, split as the lines of a file would be.
    ///
    /// ```
    /// let traces = gramina::Sample::from_pairs(&[("USER PASS", "331 230"), ("PASS", "503")])?;
    /// assert_eq!(traces.pairs().count(), 2);
    /// # Ok::<(), gramina::Error>(())
    /// ```
    pub fn from_pairs(pairs: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<Self> {
        let mut builder = SampleBuilder::new(None);
        for ((input, output), line) in pairs.iter().zip(1..) {
            let record = Record::new(Place { file: "pairs", line }, Text::Plain(input.as_ref()));
            builder.add(Record { output: Some(Text::Plain(output.as_ref())), ..record })?;
        }
        builder.finish()
    }

    /// The names of its outputs, if it is a sample of pairs.
    pub fn output_alphabet(&self) -> Option<&Alphabet> {
        self.shared.outputs.as_ref().map(|outputs| &outputs.alphabet)
    }

    /// What the symbols of its inputs and of its outputs are, each with whether that was only guessed.
    pub(crate) fn units(&self) -> [(Unit, bool); 2] {
        let outputs = self.shared.outputs.as_ref();
        let [input, output] = outputs.map_or([false; 2], |outputs| outputs.are_guessed);
        [
            (self.split().into(), input),
            (outputs.map_or(Unit::Words, |outputs| outputs.split.into()), output),
        ]
    }

    /// The names of the inputs and of the outputs of one of its pairs.
    pub(crate) fn names_of_pair(&self, pair: Pair<'_>) -> [Vec<String>; 2] {
        let outputs = self.output_alphabet().map(|names| names.names_of(pair.output));
        [self.alphabet().names_of(pair.input), outputs.unwrap_or_default()]
    }

    /// The same pairs with these `units` for their symbols.
    pub(crate) fn in_units(&self, units: [Unit; 2]) -> Result<Self> {
        let own = self.units().map(|(unit, _)| unit);
        if own == units {
            return Ok(self.clone());
        }
        let mut builder =
            SampleBuilder::new(Some(units[0].split())).with_reading(self.reading().clone());
        for pair in self.pairs() {
            let mut sides = self.names_of_pair(pair);
            for side in (0..2).filter(|&side| own[side] != units[side]) {
                sides[side] = units[side].names(Text::Plain(&own[side].split().join(&sides[side])));
            }
            let [input, output]: [Vec<&str>; 2] =
                sides.each_ref().map(|names| names.iter().map(String::as_str).collect());
            let record = Record::new(pair.place, Text::List(&input));
            builder.add(Record {
                output: Some(Text::List(&output)),
                count: pair.count,
                ..record
            })?;
        }
        builder.finish()
    }

    /// The distinct pairs, in lexicographic order. A sample of strings has none.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<'_>> + Clone {
        self.rows.iter().zip(self.examples()).map_while(|(row, example)| {
            let output = &self.shared.outputs.as_ref()?.strings[row.output as usize];
            Some(Pair { input: example.string, output, count: row.count, place: example.place })
        })
    }
}

/// The error for an input of which only a part has outputs.
pub(super) fn mixed(place: Place<'_>) -> Error {
    place.error("some strings have outputs and others have none; give only pairs, or only strings")
}

/// What is wrong with a pair that has these numbers of inputs and outputs.
pub(crate) fn unequal_sides(inputs: usize, outputs: usize) -> String {
    let sides = [count(inputs, "input"), count(outputs, "output")].join(" but ");
    format!("this pair has {sides}, and a machine answers each input with one output")
}
