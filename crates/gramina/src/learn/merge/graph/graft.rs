//! Adding a string to a graph that is already merged in part.

use super::{Graph, NONE, Node, WHITE};
use crate::Symbol;
use crate::learn::merge::{Criterion, State};
use crate::model::{START, StateId};

impl<C: Criterion> Graph<'_, C> {
    /// Adds a node for each prefix of `string`, with `data` at the last, and folds that path into
    /// the start. If the criterion refuses, the graph stays as it was.
    pub(crate) fn graft(&mut self, string: &[Symbol], weight: u32, data: C::Data) -> bool {
        let (first, mark, fringe) = (self.size(), self.mark(), self.fringe.len());
        let node = |data| Node { links: [NONE; 2], state: State { visits: weight, data } };
        self.nodes.extend(string.iter().map(|_| node(C::Data::default())).chain([node(data)]));
        self.colours.resize(self.size(), WHITE);
        for (parent, &symbol) in (first as StateId..).zip(string) {
            self.attach(parent, symbol, parent + 1, weight);
        }
        self.history.push((None, mark, fringe));
        let fits = self
            .fold(START, first as StateId, f64::NEG_INFINITY, |into, from| Some((into, from)))
            .is_some();
        if fits {
            self.paint_moved()
        } else {
            self.prune(first)
        }
        fits
    }

    /// Takes back the latest graft, which was made when the graph had this `size`.
    pub(crate) fn prune(&mut self, size: usize) {
        self.undo();
        self.nodes.truncate(size);
        self.colours.truncate(size);
    }
}
