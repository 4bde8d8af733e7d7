//! Transitions with counts, for alphabets of any size.
//!
//! A state's edges form a list, to walk them, and a digital search tree on the bits of their
//! symbols, to find one. The tree never rebalances, so an insertion sets one link and is undone by
//! restoring it, and a state with 50,000 edges costs no more memory than those edges.

use crate::Symbol;
use crate::model::StateId;

pub(super) const NONE: u32 = u32::MAX;

/// The root of a state's search tree, and the head of its list.
pub(super) type Links = [u32; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub symbol: Symbol,
    pub target: StateId,
    pub count: u32,
    /// The next edge in the list.
    pub next: u32,
    below: [u32; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Edges {
    edges: Vec<Edge>,
    /// Edges as they were before each change.
    log: Vec<(u32, Edge)>,
}

/// A moment that [`Edges::rewind`] can return to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    edges: usize,
    log: usize,
}

/// Where an edge would hang in a search tree: under this edge, on this side.
pub(super) type Vacancy = (u32, usize);

impl Edges {
    #[inline]
    pub fn get(&self, edge: u32) -> Edge {
        self.edges[edge as usize]
    }

    #[inline]
    pub fn find(&self, [root, _]: Links, symbol: Symbol) -> Result<u32, Vacancy> {
        let (mut at, mut vacancy, mut bits) = (root, (NONE, 0), symbol);
        while let Some(edge) = self.edges.get(at as usize) {
            if edge.symbol == symbol {
                return Ok(at);
            }
            vacancy = (at, bits as usize & 1);
            at = edge.below[vacancy.1];
            bits >>= 1;
        }
        Err(vacancy)
    }

    #[inline]
    pub fn insert(
        &mut self,
        links: &mut Links,
        (above, side): Vacancy,
        symbol: Symbol,
        target: StateId,
        count: u32,
    ) {
        let edge = self.edges.len() as u32;
        self.edges.push(Edge { symbol, target, count, next: links[1], below: [NONE; 2] });
        links[1] = edge;
        match above {
            NONE => links[0] = edge,
            _ => self.change(above).below[side] = edge,
        }
    }

    #[inline]
    pub fn change(&mut self, edge: u32) -> &mut Edge {
        self.log.push((edge, self.get(edge)));
        &mut self.edges[edge as usize]
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { edges: self.edges.len(), log: self.log.len() }
    }

    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        for &(edge, before) in self.log[mark.log..].iter().rev() {
            self.edges[edge as usize] = before;
        }
        self.log.truncate(mark.log);
        self.edges.truncate(mark.edges);
    }

    pub fn forget(&mut self) {
        self.log.clear();
    }
}
