//! TTT (Isberner, Howar and Steffen, 2014), in the lazy form of Howar and Steffen (2022).
//!
//! A tree of suffixes sorts prefixes into states. A counterexample only shows that some prefix is a
//! new state. The suffix that parts it from its old one is found later, as one symbol and a suffix
//! already in the tree, so suffixes stay short however long counterexamples are.

use super::{Hypothesis, Learner, Teacher};
use crate::model::StateId;
use crate::{Result, Symbol};

struct Prefix {
    string: Vec<Symbol>,
    state: StateId,
    /// If it is known to be a state of its own: where its extensions by each symbol start.
    extensions: Option<usize>,
    /// The prefix that it extends.
    parent: usize,
}

/// A node of the discrimination tree.
enum Branch {
    Leaf(StateId),
    /// A suffix, and the nodes for the prefixes that it makes rejected and accepted.
    Test(Vec<Symbol>, [Option<usize>; 2]),
}

#[derive(Default)]
struct Block {
    node: usize,
    members: Vec<usize>,
    /// Those members that are known to be states. The first gives the block its transitions.
    short: Vec<usize>,
}

pub(super) struct Ttt {
    prefixes: Vec<Prefix>,
    /// Each node after its parent's place.
    tree: Vec<(usize, Branch)>,
    blocks: Vec<Block>,
    /// The blocks that hold several short prefixes, or did.
    crowded: Vec<StateId>,
    hypothesis: Hypothesis,
}

impl Ttt {
    pub fn new(symbols: usize) -> Self {
        Self {
            prefixes: Vec::new(),
            tree: vec![(0, Branch::Test(Vec::new(), [None; 2]))],
            blocks: Vec::new(),
            crowded: Vec::new(),
            hypothesis: Hypothesis { symbols, ..Hypothesis::default() },
        }
    }

    /// The tests above a state, the nearest first.
    fn ancestors(&self, state: StateId) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.tree[self.blocks[state as usize].node].0), |&node| {
            (node > 0).then(|| self.tree[node].0)
        })
    }

    fn suffix(&self, node: usize) -> &[Symbol] {
        if let Branch::Test(suffix, _) = &self.tree[node].1 { suffix } else { &[] }
    }

    fn new_block(&mut self, parent: usize, accepting: bool) -> usize {
        self.blocks.push(Block { node: self.tree.len(), ..Block::default() });
        self.tree.push((parent, Branch::Leaf(self.blocks.len() as StateId - 1)));
        self.hypothesis.accepting.push(accepting);
        self.hypothesis.next.resize(self.blocks.len() * self.hypothesis.symbols, 0);
        self.tree.len() - 1
    }

    /// Puts a prefix in a block, and with it the transition that it stands for.
    fn place(&mut self, at: usize, state: StateId) {
        self.prefixes[at].state = state;
        let Prefix { string, parent, extensions, .. } = &self.prefixes[at];
        self.blocks[state as usize].members.push(at);
        self.blocks[state as usize].short.extend(extensions.map(|_| at));
        let source = self.prefixes[*parent].state as usize;
        if let Some(&symbol) =
            string.last().filter(|_| self.blocks[source].short.first() == Some(parent))
        {
            self.hypothesis.next[source * self.hypothesis.symbols + symbol as usize] = state;
        }
    }

    fn sift(
        &mut self,
        teacher: &mut Teacher<'_>,
        string: Vec<Symbol>,
        parent: usize,
    ) -> Result<()> {
        let mut node = 0;
        let state = loop {
            match &self.tree[node].1 {
                Branch::Leaf(state) => break *state,
                Branch::Test(suffix, children) => {
                    let answer = teacher.ask(&[&string, suffix])?;
                    let (known, mut children) = (children[usize::from(answer)], *children);
                    node = known.unwrap_or_else(|| {
                        // Only the root, whose suffix is empty, can lack a child.
                        children[usize::from(answer)] = Some(self.new_block(0, answer));
                        self.tree[0].1 = Branch::Test(Vec::new(), children);
                        self.tree.len() - 1
                    });
                }
            }
        };
        self.prefixes.push(Prefix { string, state, extensions: None, parent });
        self.place(self.prefixes.len() - 1, state);
        Ok(())
    }

    /// Makes a prefix a short one, and sifts its extensions.
    fn promote(&mut self, teacher: &mut Teacher<'_>, at: usize) -> Result<()> {
        let state = self.prefixes[at].state;
        self.prefixes[at].extensions = Some(self.prefixes.len());
        self.blocks[state as usize].short.push(at);
        self.crowded.push(state);
        (0..self.hypothesis.symbols as Symbol).try_for_each(|symbol| {
            self.sift(teacher, [&self.prefixes[at].string[..], &[symbol]].concat(), at)
        })
    }

    fn target(&self, short: usize, symbol: usize) -> StateId {
        self.prefixes[self.prefixes[short].extensions.unwrap_or(0) + symbol].state
    }

    /// The shortest suffix that shows two short prefixes of a block to differ, if any does.
    fn discriminator(&self, state: StateId) -> Option<Vec<Symbol>> {
        let (&first, others) = self.blocks[state as usize].short.split_first()?;
        let pairs = others.iter().flat_map(|&other| {
            (0..self.hypothesis.symbols)
                .map(move |symbol| (symbol, self.target(first, symbol), self.target(other, symbol)))
        });
        let tests = pairs.filter(|(_, a, b)| a != b).filter_map(|(symbol, a, b)| {
            // Ancestors come in falling order, so the first that both have is found by merging.
            let mut theirs = self.ancestors(b).peekable();
            let common = self.ancestors(a).find(|&ours| {
                while theirs.next_if(|&node| node > ours).is_some() {}
                theirs.peek() == Some(&ours)
            })?;
            Some((self.suffix(common).len(), common, symbol))
        });
        tests.min().map(|(_, node, symbol)| [&[symbol as Symbol], self.suffix(node)].concat())
    }

    fn split(
        &mut self,
        teacher: &mut Teacher<'_>,
        state: StateId,
        suffix: Vec<Symbol>,
    ) -> Result<()> {
        let Block { node, members, short } = std::mem::take(&mut self.blocks[state as usize]);
        // The first short prefix keeps the state's number, so the start stays state 0.
        let stays = teacher.ask(&[&self.prefixes[short[0]].string, &suffix])?;
        let (new, leaf) = (
            self.blocks.len() as StateId,
            self.new_block(node, self.hypothesis.accepting[state as usize]),
        );
        self.blocks[state as usize].node = self.tree.len();
        self.tree.push((node, Branch::Leaf(state)));
        let others = members.iter().filter(|&&at| self.prefixes[at].extensions.is_none());
        for at in short.iter().chain(others).copied().collect::<Vec<_>>() {
            let same = teacher.ask(&[&self.prefixes[at].string, &suffix])? == stays;
            self.place(at, if same { state } else { new });
        }
        let mut children = [Some(leaf); 2];
        children[usize::from(stays)] = Some(leaf + 1);
        self.tree[node].1 = Branch::Test(suffix, children);
        for state in [state, new] {
            for symbol in 0..self.hypothesis.symbols {
                self.hypothesis.next[state as usize * self.hypothesis.symbols + symbol] =
                    self.target(self.blocks[state as usize].short[0], symbol);
            }
        }
        self.crowded.push(new);
        Ok(())
    }

    /// Gives every block a short prefix, and splits those whose short prefixes disagree.
    fn stabilise(&mut self, teacher: &mut Teacher<'_>) -> Result<()> {
        loop {
            self.crowded.retain(|&state| self.blocks[state as usize].short.len() > 1);
            let lacking = self
                .blocks
                .iter()
                .find(|block| block.short.is_empty())
                .map(|block| block.members[0]);
            if let Some(at) = lacking {
                self.promote(teacher, at)?;
            } else if let Some((state, suffix)) =
                self.crowded.iter().find_map(|&state| Some((state, self.discriminator(state)?)))
            {
                self.split(teacher, state, suffix)?;
            } else {
                return Ok(());
            }
        }
    }

    /// Finds by bisection where a wrongly classified string meets a wrong transition, and promotes
    /// that. Returns strings that the hypothesis must get right before the two states are parted.
    fn analyse(
        &mut self,
        teacher: &mut Teacher<'_>,
        string: &[Symbol],
        truth: bool,
    ) -> Result<Vec<Vec<Symbol>>> {
        let (mut low, mut high, mut before) = (0, string.len(), 0);
        while high - low > 1 {
            let middle = (low + high) / 2;
            let mut found = None;
            for &short in &self.blocks[self.hypothesis.run(&string[..middle]) as usize].short {
                if found.is_none()
                    && teacher.ask(&[&self.prefixes[short].string, &string[middle..]])? == truth
                {
                    found = Some(short);
                }
            }
            match found {
                Some(short) => (low, before) = (middle, short),
                None => high = middle,
            }
        }
        let at = self.prefixes[before].extensions.unwrap_or(0) + string[low] as usize;
        self.promote(teacher, at)?;
        let short = &self.blocks[self.prefixes[at].state as usize].short;
        Ok(short
            .iter()
            .map(|&short| [&self.prefixes[short].string[..], &string[high..]].concat())
            .collect())
    }
}

impl Learner for Ttt {
    fn refine(
        &mut self,
        teacher: &mut Teacher<'_>,
        counterexample: Option<&[Symbol]>,
    ) -> Result<()> {
        if self.prefixes.is_empty() {
            self.sift(teacher, Vec::new(), 0)?;
        }
        let mut witnesses: Vec<_> = counterexample.map(<[Symbol]>::to_vec).into_iter().collect();
        loop {
            self.stabilise(teacher)?;
            let mut wrong = None;
            for string in witnesses.iter().rev() {
                let truth = teacher.ask(&[string])?;
                if self.hypothesis.accepts(string) != truth {
                    wrong = Some((string.clone(), truth));
                    break;
                }
            }
            let Some((string, truth)) = wrong else { return Ok(()) };
            witnesses.extend(self.analyse(teacher, &string, truth)?);
        }
    }

    fn hypothesis(&self) -> &Hypothesis {
        &self.hypothesis
    }

    fn identifiers(&self, state: StateId) -> Vec<&[Symbol]> {
        self.ancestors(state).map(|node| self.suffix(node)).collect()
    }
}
