//! The innermost loop: folding states together until the automaton is deterministic again.

use std::hint::select_unpredictable;

use super::{Graph, NONE, Node};
use crate::learn::merge::{Criterion, State};
use crate::model::StateId;

/// An entry of the work queue that, once done, is an entry of the undo log.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Fold<D> {
    pub into: StateId,
    pub from: StateId,
    pub before: Node<D>,
}

#[cold]
pub(super) fn grow<T: Clone + Default>(buffer: &mut Vec<T>) -> &mut [T] {
    buffer.resize(buffer.len() * 3 / 2 + 64, T::default());
    buffer
}

impl<C: Criterion> Graph<'_, C> {
    /// Folds `from` into `into`, then every pair that determinism demands, and sums their scores.
    /// `resolve` may rename a pair, or drop it as already one state.
    #[inline]
    pub(in crate::learn::merge) fn fold(
        &mut self,
        into: StateId,
        from: StateId,
        floor: f64,
        resolve: impl FnMut(StateId, StateId) -> Option<(StateId, StateId)>,
    ) -> Option<f64> {
        let start = self.logged;
        if start == self.folds.len() {
            grow(&mut self.folds);
        }
        (self.folds[start].into, self.folds[start].from) = (into, from);
        let (end, score) = if self.is_binary() {
            self.fold_pairs(floor, resolve)
        } else {
            self.fold_edges(floor, resolve)
        };
        (self.logged, self.latest) = (end, start..end);
        self.work += (end - start) as u64 + 1;
        score
    }

    /// Goes level by level. Folding a level and queueing the next are separate loops, so that
    /// neither has a branch to mispredict and no load waits for the address of a store.
    #[inline(never)]
    fn fold_pairs(
        &mut self,
        floor: f64,
        mut resolve: impl FnMut(StateId, StateId) -> Option<(StateId, StateId)>,
    ) -> (usize, Option<f64>) {
        let (nodes, mut queue) = (&mut self.nodes[..], &mut self.folds[..]);
        let (mut head, mut tail, mut score) = (self.logged, self.logged + 1, 0.0);
        while head < tail {
            while tail + 2 * (tail - head) > queue.len() {
                queue = grow(&mut self.folds);
            }
            let (done, room) = queue.split_at_mut(tail);
            let level = &mut done[head..];
            while self.successors.len() < level.len() {
                grow(&mut self.successors);
            }
            let successors = &mut self.successors[..level.len()];
            for (at, (fold, successors)) in level.iter_mut().zip(&mut *successors).enumerate() {
                let Some((into, from)) = resolve(fold.into, fold.from) else {
                    (fold.before, *successors) = (nodes[fold.into as usize], [u64::MAX; 2]);
                    continue;
                };
                let (before, other) = (nodes[into as usize], nodes[from as usize]);
                let Some((data, gain)) = self.criterion.join(before.state, other.state) else {
                    return (head + at, None);
                };
                *fold = Fold { into, from, before };
                let pair = |a: usize| u64::from(before.links[a]) | u64::from(other.links[a]) << 32;
                *successors = [pair(0), pair(1)];
                let link = |a: usize| {
                    select_unpredictable(before.links[a] == NONE, other.links[a], before.links[a])
                };
                let state = State { visits: before.state.visits + other.state.visits, data };
                nodes[into as usize] = Node { links: [link(0), link(1)], state };
                score += gain;
            }
            if score < floor {
                return (tail, None);
            }
            let mut queued = 0;
            for &pair in successors.as_flattened() {
                // Always written, and kept only if both exist: `NONE` alone has the top bit set.
                let next = &mut room[queued];
                (next.into, next.from) = (pair as StateId, (pair >> 32) as StateId);
                queued += usize::from(pair & (1 << 63 | 1 << 31) == 0);
            }
            (head, tail) = (tail, tail + queued);
        }
        (head, Some(score))
    }

    #[inline(never)]
    fn fold_edges(
        &mut self,
        floor: f64,
        mut resolve: impl FnMut(StateId, StateId) -> Option<(StateId, StateId)>,
    ) -> (usize, Option<f64>) {
        let (nodes, edges, mut queue) = (&mut self.nodes[..], &mut self.edges, &mut self.folds[..]);
        let (mut head, mut done, mut tail, mut score) =
            (self.logged, self.logged, self.logged + 1, 0.0);
        while head < tail {
            let pair = resolve(queue[head].into, queue[head].from);
            head += 1;
            let Some((into, from)) = pair else { continue };
            let (before, other) = (nodes[into as usize], nodes[from as usize]);
            let Some((mut data, gain)) = self.criterion.join(before.state, other.state) else {
                return (done, None);
            };
            queue[done] = Fold { into, from, before };
            done += 1;
            score += gain;

            let (mut links, mut next) = (before.links, other.links[1]);
            while next != NONE {
                let theirs = edges.get(next);
                next = theirs.next;
                match edges.find(links, theirs.symbol) {
                    Ok(edge) => {
                        let ours = edges.get(edge);
                        if tail == queue.len() {
                            queue = grow(&mut self.folds);
                        }
                        (queue[tail].into, queue[tail].from) = (ours.target, theirs.target);
                        tail += 1;
                        if C::COUNTS {
                            score += self.criterion.join_transitions(
                                &mut data,
                                ours.symbol,
                                ours.count,
                                theirs.count,
                            );
                            edges.change(edge).count += theirs.count;
                        }
                    }
                    Err(vacancy) => edges.insert(
                        &mut links,
                        vacancy,
                        theirs.symbol,
                        theirs.target,
                        theirs.count,
                    ),
                }
            }
            let state = State { visits: before.state.visits + other.state.visits, data };
            nodes[into as usize] = Node { links, state };
            if C::COUNTS {
                score += self.criterion.joined(state);
            }
            if score < floor {
                return (done, None);
            }
        }
        (done, Some(score))
    }
}
