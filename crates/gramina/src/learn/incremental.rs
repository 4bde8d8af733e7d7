//! RPNI2 (Dupont, 1996): RPNI, one example at a time.
//!
//! The graph keeps every move. A new example is grafted on, and moves are taken back only from the
//! first that it contradicts or that it would have come before. So the DFA is always the one that
//! RPNI learns from all the examples, in whatever order they came.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;

use super::merge::{BlueId, Criterion, Graph, Label, Move, PrefixTree, State};
use crate::model::{Automaton, Dfa, Kept, START, StateId, Table, Training};
use crate::{
    Alphabet, Class, Classes, Error, Model, REJECT, Record, Result, Split, Symbol, Text, quoted,
};

/// RPNI's criterion, for a graph whose labels all come by grafting.
struct Grafted;

impl Criterion for Grafted {
    type Data = Label;
    const LASTING: bool = true;

    fn data(&self, _: StateId) -> Label {
        Label::default()
    }

    #[inline]
    fn join(&self, a: State<Label>, b: State<Label>) -> Option<(Label, f64)> {
        a.data.join(b.data)
    }
}

/// An example's place, and the length of a prefix of it.
type Prefix = (u32, u32);

enum Done {
    /// An example was grafted on when the graph had this size.
    Graft(u32, usize),
    /// A transition was decided, for the sake of this prefix.
    Decision((StateId, Symbol), Prefix),
}

/// A DFA that takes more examples.
///
/// ```
/// use gramina::learn::{self, Incremental, Options};
/// use gramina::{Control, Place, Record, Sample, Text};
///
/// let options = Options { incremental: true, ..Options::default() };
/// let model = learn::learn(&Sample::labelled(&["a"], &["b"])?, &options, &Control::default())?;
/// let mut learner = Incremental::resume(&model)?;
/// let place = Place { file: "new strings", line: 1 };
/// learner.add(Record { label: Some("reject"), ..Record::new(place, Text::Plain("aa")) })?;
/// let model = learner.model();
/// assert!(!model.dfa().unwrap().accepts(&model.encode("aa")));
/// # Ok::<(), gramina::Error>(())
/// ```
pub struct Incremental {
    alphabet: Alphabet,
    split: Split,
    classes: Classes,
    columns: BTreeMap<String, String>,
    examples: Vec<Kept>,
    places: FxHashMap<Vec<Symbol>, usize>,
    graph: Graph<'static, Grafted>,
    /// For each node, the least prefix of a positive string that is folded into it.
    least: Vec<Option<Prefix>>,
    changes: Vec<(StateId, Option<Prefix>)>,
    /// Each with the length of `changes` before it.
    history: Vec<(Done, usize)>,
    decided: FxHashMap<(StateId, Symbol), Prefix>,
}

impl Incremental {
    /// Goes on from a model that was learned with [`super::Options::incremental`].
    pub fn resume(model: &Model) -> Result<Self> {
        let Some(dfa) = model.dfa().filter(|_| !model.training.sample.is_empty()) else {
            return Err(Error::Model("this model does not hold its sample, so it cannot be updated; learn it again with --incremental".into()));
        };
        let guide = (!model.training.stopped_early).then(|| dfa.table());
        Self::new(model, model.training.sample.clone(), guide)
    }

    /// `like` gives the alphabet and the labels. `guide` is what RPNI makes of the examples, if that
    /// is known.
    fn new(like: &Model, examples: Vec<Kept>, guide: Option<&Table>) -> Result<Self> {
        let mut learner = Self {
            graph: Graph::new(&PrefixTree::empty(like.alphabet.len()), &Grafted),
            places: examples.iter().map(|example| example.0.clone()).zip(0..).collect(),
            alphabet: like.alphabet.clone(),
            split: like.split,
            classes: like.classes.clone(),
            columns: like.training.columns.clone(),
            examples,
            least: vec![None],
            changes: Vec::new(),
            history: Vec::new(),
            decided: FxHashMap::default(),
        };
        if !(0..learner.examples.len() as u32).all(|example| learner.graft(example)) {
            return Err(Error::Model("the model's sample has a string with two labels".into()));
        }
        learner.settle(guide);
        Ok(learner)
    }

    /// Adds an example, and returns how many decisions were taken back. One that contradicts an
    /// earlier example is refused, and changes nothing.
    pub fn add(&mut self, Record { place, label, text, count, .. }: Record<'_>) -> Result<usize> {
        let label = label.ok_or_else(|| place.error("this string has no label; mark it with + or -, or give its file as --accept or --reject"))?;
        let mut names = self.alphabet.split(text, self.split);
        if let (Text::Plain(text), true) =
            (text, names.contains(&" ") && self.alphabet.symbol(" ") == self.alphabet.unknown())
        {
            names = text.split_ascii_whitespace().collect();
        }
        if self.split == Split::Chars && names.iter().any(|name| name.chars().count() > 1) {
            return Err(place.error("this string is made of words, but the model's are made of characters; learn it again with --symbols words"));
        }
        let class = match (self.classes.class(label), &self.classes) {
            (Some(class), _) => class,
            (None, Classes::Named(known)) if known.len() < crate::sample::MAX_CLASSES => {
                known.len() as Class
            }
            _ => return Err(place.error(format_args!("the model has no label {}", quoted(label)))),
        };
        let string: Vec<_> = names.iter().map(|name| self.alphabet.symbol(name)).collect();
        if let Some((_, known, times)) = self.places.get(&string).map(|&at| &mut self.examples[at])
        {
            if *known != class {
                let (string, known) =
                    (self.alphabet.spell(&string, self.split), self.classes.name(*known));
                return Err(place.error(format_args!(
                    "{} is labelled {}, but was {} before",
                    quoted(&string),
                    quoted(label),
                    quoted(known)
                )));
            }
            *times = times.saturating_add(count);
            return Ok(0);
        }
        if count == 0 {
            return Ok(0);
        }
        // The first string of a class says how its label is spelled.
        match &mut self.classes {
            Classes::Named(known) => {
                known.extend((class as usize == known.len()).then(|| label.to_owned()))
            }
            Classes::Polar(known) if self.examples.iter().all(|example| example.1 != class) => {
                known[class as usize] = label.into()
            }
            Classes::Polar(_) => {}
        }
        if string.contains(&self.alphabet.unknown()) {
            self.widen(&names)?;
        }
        let string: Vec<_> = names.iter().map(|name| self.alphabet.symbol(name)).collect();
        self.places.insert(string.clone(), self.examples.len());
        self.examples.push((string, class, count));
        Ok(self.absorb(self.examples.len() as u32 - 1))
    }

    /// Makes room for new symbols. The others keep their order, and so every decision stands.
    fn widen(&mut self, names: &[&str]) -> Result<()> {
        let wider = self.model().widened(&Alphabet::new(names.iter().copied()))?;
        let mut examples = std::mem::take(&mut self.examples);
        examples
            .iter_mut()
            .flat_map(|example| &mut example.0)
            .for_each(|symbol| *symbol = wider.alphabet.symbol(self.alphabet.name(*symbol)));
        *self = Self::new(&wider, examples, wider.automaton.table())?;
        Ok(())
    }

    fn dfa(&self) -> Dfa {
        let (mut table, states) = self.graph.table();
        for (string, _, count) in (0..)
            .zip(&self.examples)
            .filter(|&(at, _)| self.is_positive(at))
            .map(|(_, example)| example)
        {
            string
                .iter()
                .try_fold(START, |state, &symbol| table.add_weight(state, symbol, (*count).into()));
        }
        Dfa {
            classes: states
                .iter()
                .map(|&state| self.graph.state(state).data.class().unwrap_or(REJECT))
                .collect(),
            table,
        }
    }

    pub fn model(&self) -> Model {
        let mut sample = self.examples.clone();
        sample.sort_unstable();
        let strings = sample.iter().map(|example| u64::from(example.2)).sum();
        Model {
            training: Training {
                method: "rpni".into(),
                strings,
                sample,
                columns: self.columns.clone(),
                ..Training::default()
            },
            split: self.split,
            alphabet: self.alphabet.clone(),
            classes: self.classes.clone(),
            automaton: Automaton::Dfa(self.dfa()),
        }
    }

    fn is_positive(&self, example: u32) -> bool {
        !self.classes.is_polar() || self.examples[example as usize].1 != REJECT
    }

    /// What orders prefixes by length, and then by their symbols.
    fn key(&self, (example, length): Prefix) -> (u32, &[Symbol]) {
        (length, &self.examples[example as usize].0[..length as usize])
    }

    /// A key that borrows nothing. Its first symbols are packed, so that it seldom allocates.
    fn rank(&self, prefix: Prefix) -> (u32, u64, Vec<Symbol>) {
        let ((length, string), bits) = (self.key(prefix), self.alphabet.len().max(1).ilog2() + 1);
        let (start, rest) = string.split_at(string.len().min((u64::BITS / bits) as usize));
        (
            length,
            start.iter().fold(0, |packed, &symbol| packed << bits | u64::from(symbol)),
            rest.to_vec(),
        )
    }

    fn absorb(&mut self, example: u32) -> usize {
        let (before, mut pending) = (self.decided.len(), vec![example]);
        let early = self.first_early_prefix(example);
        while let Some(prefix) = early
            && self.last_decision().is_some_and(|last| self.key(last) > self.key(prefix))
        {
            self.undo_decision(&mut pending);
        }
        // Those that clash come first next time, so that each further undoing is judged at once.
        while let Some(at) = (0..pending.len()).find(|&at| !self.graft(pending[at])) {
            let mut undone = Vec::new();
            self.undo_decision(&mut undone);
            pending[..=at].rotate_right(1);
            // The grafts just made were the first to be taken back, and are pending still.
            pending.extend(&undone[at..]);
        }
        let undone = before - self.decided.len();
        if undone > 0 || early.is_some() {
            self.settle(None);
        }
        undone
    }

    /// The first prefix of a positive example that is less than any that took its transition before.
    fn first_early_prefix(&self, example: u32) -> Option<Prefix> {
        let mut state = START;
        for (&symbol, length) in
            self.examples[example as usize].0.iter().zip(1..).filter(|_| self.is_positive(example))
        {
            match (self.decided.get(&(state, symbol)), self.graph.transition(state, symbol)) {
                (Some(&known), Some((target, _)))
                    if self.key(known) <= self.key((example, length)) =>
                {
                    state = target
                }
                _ => return Some((example, length)),
            }
        }
        None
    }

    fn last_decision(&self) -> Option<Prefix> {
        self.history.iter().rev().find_map(|(done, _)| {
            if let Done::Decision(_, prefix) = done { Some(*prefix) } else { None }
        })
    }

    /// Takes back the latest decision, and the grafts since, which join `pending`.
    fn undo_decision(&mut self, pending: &mut Vec<u32>) {
        while let Some((done, changes)) = self.history.pop() {
            self.changes
                .drain(changes..)
                .rev()
                .for_each(|(node, before)| self.least[node as usize] = before);
            match done {
                Done::Graft(example, size) => {
                    self.graph.prune(size);
                    self.least.truncate(size);
                    pending.push(example);
                }
                Done::Decision(transition, _) => {
                    self.decided.remove(&transition);
                    return self.graph.undo();
                }
            }
        }
    }

    fn graft(&mut self, example: u32) -> bool {
        let ((string, class, _), positive, size) =
            (&self.examples[example as usize], self.is_positive(example), self.graph.size());
        let fits = self.graph.graft(string, positive.into(), Label::new(Some(*class)));
        if fits {
            self.least.extend(
                (0..=string.len() as u32).map(|length| positive.then_some((example, length))),
            );
            self.record(Done::Graft(example, size));
        }
        fits
    }

    /// Notes what the graph has just done, and passes on the lesser prefix in each of its folds.
    fn record(&mut self, done: Done) {
        self.history.push((done, self.changes.len()));
        for (into, from, _) in self.graph.latest_folds() {
            let (ours, theirs) = (self.least[into as usize], self.least[from as usize]);
            if theirs
                .is_some_and(|theirs| ours.is_none_or(|ours| self.key(theirs) < self.key(ours)))
            {
                self.changes.push((into, ours));
                self.least[into as usize] = theirs;
            }
        }
    }

    /// Runs RPNI to its end. A `guide` spares it the merges that would be refused.
    fn settle(&mut self, guide: Option<&Table>) {
        let (mut queue, mut known, mut changes) = (BinaryHeap::new(), 0, self.changes.len());
        let mut reds = FxHashMap::from_iter([(START, START)]);
        loop {
            let fringe = self.graph.fringe().len() as BlueId;
            let moved_up =
                self.changes[changes..].iter().filter_map(|&(node, _)| self.graph.blue_id(node));
            for blue in moved_up.chain(known..fringe).filter(|&blue| self.graph.blue(blue).open) {
                if let Some(prefix) = self.least[self.graph.blue(blue).state as usize] {
                    queue.push(Reverse((self.rank(prefix), prefix, blue)));
                }
            }
            (known, changes) = (fringe, self.changes.len());
            let next =
                std::iter::from_fn(|| queue.pop()).find(|entry| self.graph.blue(entry.0.2).open);
            let Some(Reverse((_, prefix, id))) = next else { return };
            let blue = self.graph.blue(id);
            let step = match guide
                .and_then(|guide| guide.run(self.key(prefix).1))
                .map(|role| *reds.entry(role).or_insert(blue.state))
            {
                Some(red) if red == blue.state => Move::Promote(id),
                Some(red) if self.graph.score(id, red).is_some() => Move::Merge(id, red),
                _ => self.graph.first_fit(id),
            };
            self.graph.apply(step);
            self.decided.insert((blue.parent, blue.symbol), prefix);
            self.record(Done::Decision((blue.parent, blue.symbol), prefix));
        }
    }
}
