//! Moves the words of an input into the order of their translations, as a noun may go after its adjectives.

use serde::{Deserialize, Serialize};

use crate::Symbol;

/// For each word, how much it tends to move past the next word, and to be passed by the one before. Two change
/// places if those two sum to more than zero.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reordering(pub Vec<[f32; 2]>);

impl Reordering {
    /// The places of `string`, in their new order. A word that has moved may move on.
    pub fn order(&self, string: &[Symbol]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..string.len()).collect();
        let tendencies = |place: usize| self.0.get(string[place] as usize);
        for at in 1..order.len() {
            if let (Some([moving, _]), Some([_, passed])) =
                (tendencies(order[at - 1]), tendencies(order[at]))
                && moving + passed > 0.0
            {
                order.swap(at - 1, at);
            }
        }
        order
    }
}
