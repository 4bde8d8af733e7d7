//! Transitions with counts, for alphabets of any size.
//!
//! A state's edges form a list, to walk them, and a digital search tree on the bits of their
//! symbols, to find one. The tree never rebalances, so an insertion sets one link and is undone by
//! restoring it, and a state with 50,000 edges costs no more memory than those edges.
//! A red state is searched far more often, so it gets a dense row in place of the tree unless that
//! would be nearly empty.

use crate::Symbol;
use crate::model::StateId;

pub(super) const NONE: u32 = u32::MAX;

/// Set in a link that points into the rows.
const ROW: u32 = 1 << 31;

/// The root of a state's search tree or the start of its row, and the head of its list.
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
    rows: Vec<u32>,
    /// The cells of `rows` that insertions have filled.
    filled: Vec<u32>,
}

/// A moment that [`Edges::rewind`] can return to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    edges: usize,
    log: usize,
    rows: usize,
    filled: usize,
}

/// Where a missing edge would go.
#[derive(Clone, Copy)]
pub(super) enum Vacancy {
    Root,
    Below(u32, usize),
    Cell(u32),
}

impl Edges {
    pub fn with_capacity(edges: usize) -> Self {
        Self { edges: Vec::with_capacity(edges), ..Self::default() }
    }

    #[inline]
    pub fn get(&self, edge: u32) -> Edge {
        self.edges[edge as usize]
    }

    #[inline]
    pub fn find(&self, [root, _]: Links, symbol: Symbol) -> Result<u32, Vacancy> {
        if (ROW..NONE).contains(&root) {
            let cell = root - ROW + symbol;
            return Some(self.rows[cell as usize])
                .filter(|&edge| edge != NONE)
                .ok_or(Vacancy::Cell(cell));
        }
        let (mut at, mut vacancy, mut bits) = (root, Vacancy::Root, symbol as usize);
        while let Some(edge) = self.edges.get(at as usize) {
            if edge.symbol == symbol {
                return Ok(at);
            }
            (vacancy, at) = (Vacancy::Below(at, bits & 1), edge.below[bits & 1]);
            bits >>= 1;
        }
        Err(vacancy)
    }

    #[inline]
    pub fn insert(
        &mut self,
        links: &mut Links,
        vacancy: Vacancy,
        symbol: Symbol,
        target: StateId,
        count: u32,
    ) {
        let edge = self.edges.len() as u32;
        self.edges.push(Edge { symbol, target, count, next: links[1], below: [NONE; 2] });
        links[1] = edge;
        match vacancy {
            Vacancy::Root => links[0] = edge,
            Vacancy::Below(above, side) => self.change(above).below[side] = edge,
            Vacancy::Cell(cell) => {
                self.rows[cell as usize] = edge;
                self.filled.push(cell);
            }
        }
    }

    /// Gives a state a row over an alphabet of `symbols`, if it has edges enough.
    pub fn spread(&mut self, links: &mut Links, symbols: usize) {
        let list =
            std::iter::successors(Some(links[1]), |&at| Some(self.edges.get(at as usize)?.next));
        let (list, start) = (list.take_while(|&at| at != NONE), self.rows.len());
        if symbols <= 32 * (list.clone().count() + 1) && start + symbols < ROW as usize {
            self.rows.resize(start + symbols, NONE);
            list.for_each(|at| self.rows[start + self.edges[at as usize].symbol as usize] = at);
            links[0] = ROW + start as u32;
        }
    }

    #[inline]
    pub fn change(&mut self, edge: u32) -> &mut Edge {
        self.log.push((edge, self.get(edge)));
        &mut self.edges[edge as usize]
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark {
            edges: self.edges.len(),
            log: self.log.len(),
            rows: self.rows.len(),
            filled: self.filled.len(),
        }
    }

    #[inline]
    pub fn rewind(&mut self, mark: Mark) {
        for &(edge, before) in self.log[mark.log..].iter().rev() {
            self.edges[edge as usize] = before;
        }
        for &cell in &self.filled[mark.filled..] {
            self.rows[cell as usize] = NONE;
        }
        self.filled.truncate(mark.filled);
        self.rows.truncate(mark.rows);
        self.log.truncate(mark.log);
        self.edges.truncate(mark.edges);
    }

    pub fn forget(&mut self) {
        self.log.clear();
        self.filled.clear();
    }
}
