//! Finds the slots that hold plain words, such as names, by comparing the shapes of a log's lines.
//!
//! Shapes that differ in one place may be one template with several values, or several steps of a
//! process. Values are an open class: there are many, or new ones keep coming. Steps are few, all
//! recur, and their words say what has happened. The word before the place is a sign too.
//!
//! The result depends only on how often each shape occurs, so the parts of a log may be counted
//! apart. The constants are rules of thumb.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::words::{is_no_name, is_owner, is_preposition, is_small_word, is_verb_of_people};
use crate::data::interner::Interner;
use crate::data::templates::{Templates, VALUE, WORD, is_outcome};

/// So many different words in one place are values, whatever they are.
const MANY: usize = 25;

/// So many are values if they are an open class, in which at least this share is seldom seen.
const SEVERAL: usize = 5;
const OPEN_SHARE: f64 = 0.25;
const SELDOM: u64 = 2;

/// So many are values after any small word, or before a verb of what people do.
const SEVERAL_IN_SENTENCE: usize = 8;

/// So many are values after a preposition, or beside a number in the same place.
const FEW: usize = 3;

/// In a shape with several slots, the words of the message are in so many times more shapes than the
/// values are. It takes this many shapes to show that.
const FREQUENCY_GAP: usize = 4;
const MIN_SHAPES: usize = 8;

/// Each round can use the slots and the values that the one before has found.
const ROUNDS: usize = 3;

/// The numbers of the two kinds of slot among the words.
const VALUE_ID: u32 = 0;
const WORD_ID: u32 = 1;

/// The words of a form, and how many lines have it.
type Form = (Vec<u32>, u64);

struct Miner {
    words: Interner,
    /// For each word, whether it says what has happened.
    are_outcomes: Vec<bool>,
    /// The words that have been found in a slot.
    values: FxHashSet<u32>,
}

/// The templates of these `shapes`, each of which comes with its number of lines.
pub(super) fn mine<'a>(shapes: impl Iterator<Item = (&'a str, u64)>) -> Templates {
    let mut words = Interner::default();
    words.intern(VALUE);
    words.intern(WORD);
    let mut by_length = BTreeMap::<usize, Vec<Form>>::new();
    for (shape, count) in shapes {
        let form: Vec<u32> = shape.split(' ').map(|word| words.intern(word)).collect();
        by_length.entry(form.len()).or_default().push((form, count));
    }
    let are_outcomes = words.names().iter().map(|word| is_outcome(word)).collect();
    let mut miner = Miner { words, are_outcomes, values: FxHashSet::default() };
    for _ in 0..ROUNDS {
        for (&length, forms) in &mut by_length {
            for place in 0..length {
                miner.merge_at(forms, place);
            }
            miner.merge_rare_words(forms);
        }
    }
    let spell = |(form, _): &Form| {
        form.iter().map(|&word| miner.words.name(word)).collect::<Vec<_>>().join(" ")
    };
    by_length.values().flatten().map(spell).collect::<Vec<_>>().into()
}

impl Miner {
    /// Joins the `forms` that differ only at `place`, where that is a slot.
    fn merge_at(&mut self, forms: &mut Vec<Form>, place: usize) {
        // The two kinds of slot are alike here, as one name may have a digit and the next none.
        let others = |form: &[u32]| {
            let words = form.iter().enumerate().filter(|&(at, _)| at != place);
            words.fold(0, |hash: u64, (_, &word)| FxBuildHasher.hash_one((hash, word.max(WORD_ID))))
        };
        let mut found = Vec::new();
        for group in groups(forms.iter().map(|(form, _)| others(form))) {
            let counts = word_counts(forms, &group, place);
            let is_many = counts.len() >= MANY;
            let before = self.word_before(&forms[group[0]].0, place);
            let is_for_names = is_owner(before) || is_preposition(before);
            let is_joined = |word: u32| {
                is_many
                    || !self.are_outcomes[word as usize]
                    || (is_for_names && !is_no_name(self.words.name(word)))
            };
            let counts: Vec<_> = counts.into_iter().filter(|&(word, _)| is_joined(word)).collect();
            if !self.is_slot(&forms[group[0]].0, place, &counts) {
                continue;
            }
            for &member in &group {
                if is_joined(forms[member].0[place]) {
                    found.push(std::mem::replace(&mut forms[member].0[place], WORD_ID));
                }
            }
        }
        if !found.is_empty() {
            self.values.extend(found);
            pool(forms);
        }
    }

    fn word_before(&self, form: &[u32], place: usize) -> &str {
        place.checked_sub(1).map_or("", |at| self.words.name(form[at]))
    }

    /// Whether the words with these `counts` are values, at `place` in a form such as `form`.
    fn is_slot(&self, form: &[u32], place: usize, counts: &[(u32, u64)]) -> bool {
        let others = form.iter().enumerate().filter(|&(at, _)| at != place);
        let constant_count = others.filter(|&(_, &word)| word > WORD_ID).count();
        if counts.len() < 2 || constant_count == 0 {
            return false;
        }
        let has = |wanted| counts.iter().any(|&(word, _)| word == wanted);
        let before = self.word_before(form, place);
        let after = form.get(place + 1).map_or("", |&word| self.words.name(word));
        let are_known =
            counts.iter().all(|(word, _)| *word <= WORD_ID || self.values.contains(word));
        let is_hinted = is_preposition(before) || has(VALUE_ID);
        has(WORD_ID)
            || are_known
            || is_owner(before)
            || counts.len() >= MANY
            || (counts.len() >= SEVERAL_IN_SENTENCE
                && (is_small_word(before) || is_verb_of_people(after)))
            || (counts.len() >= FEW && is_hinted)
            || (counts.len() >= SEVERAL && constant_count > 1 && is_open_class(counts))
    }

    /// Joins the `forms` that differ in several places, in words that few other forms have.
    fn merge_rare_words(&mut self, forms: &mut Vec<Form>) {
        let mut frequencies = FxHashMap::<(usize, u32), usize>::default();
        for key in forms.iter().flat_map(|(form, _)| form.iter().copied().enumerate()) {
            *frequencies.entry(key).or_default() += 1;
        }
        let masked: Vec<Vec<u32>> =
            forms.iter().map(|(form, _)| mask_rare_words(form, &frequencies)).collect();
        for group in groups(masked.iter().map(|form| FxBuildHasher.hash_one(form))) {
            let common = &masked[group[0]];
            let places: Vec<usize> =
                (0..common.len()).filter(|&at| common[at] == WORD_ID).collect();
            let constant_count = common.iter().filter(|&&word| word > WORD_ID).count();
            let holds_values = |&place: &usize| {
                let counts = word_counts(forms, &group, place);
                let is_plain = |&(word, _): &(u32, u64)| !self.are_outcomes[word as usize];
                counts.len() >= MANY
                    || (counts.iter().all(is_plain) && self.is_slot(common, place, &counts))
            };
            if group.len() >= MIN_SHAPES
                && constant_count >= places.len()
                && places.iter().all(holds_values)
            {
                for &member in &group {
                    forms[member].0.clone_from(common);
                }
            }
        }
        pool(forms);
    }
}

/// `form` with a slot for each word below the first wide gap in the `frequencies` of its words.
fn mask_rare_words(form: &[u32], frequencies: &FxHashMap<(usize, u32), usize>) -> Vec<u32> {
    let frequency = |(at, &word): (usize, &u32)| frequencies[&(at, word)];
    let constants = form.iter().enumerate().filter(|&(_, &word)| word > WORD_ID);
    let mut rising: Vec<usize> = constants.map(frequency).collect();
    rising.sort_unstable();
    let gap = rising.windows(2).find(|pair| pair[1] >= FREQUENCY_GAP * pair[0]);
    let rare = gap.map_or(0, |pair| pair[0]);
    let mask = |(at, word): (usize, &u32)| {
        if *word > WORD_ID && frequency((at, word)) <= rare { WORD_ID } else { *word }
    };
    form.iter().enumerate().map(mask).collect()
}

/// The indices of each set of two or more equal `keys`.
fn groups(keys: impl Iterator<Item = u64>) -> Vec<Vec<usize>> {
    let mut keyed: Vec<(u64, usize)> = keys.zip(0..).collect();
    keyed.sort_unstable();
    let sets = keyed.chunk_by(|a, b| a.0 == b.0).filter(|set| set.len() > 1);
    sets.map(|set| set.iter().map(|&(_, index)| index).collect()).collect()
}

/// Each word that a `group` of forms has at `place`, with its number of lines.
fn word_counts(forms: &[Form], group: &[usize], place: usize) -> Vec<(u32, u64)> {
    let mut counts = FxHashMap::default();
    for (form, count) in group.iter().map(|&member| &forms[member]) {
        *counts.entry(form[place]).or_default() += count;
    }
    counts.into_iter().collect()
}

fn is_open_class(counts: &[(u32, u64)]) -> bool {
    let seldom = counts.iter().filter(|&&(_, count)| count <= SELDOM).count();
    seldom as f64 >= OPEN_SHARE * counts.len() as f64
}

/// Makes one of equal forms.
fn pool(forms: &mut Vec<Form>) {
    forms.sort_unstable();
    forms.dedup_by(|later, kept| {
        let are_equal = later.0 == kept.0;
        kept.1 += if are_equal { later.1 } else { 0 };
        are_equal
    });
}
