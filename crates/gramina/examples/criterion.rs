//! A merge criterion from outside the library: two states may merge if strings end in them about
//! equally often, and so on for every pair that the merge would fold.
//!
//! Run it with `cargo run --example criterion`.

use gramina::learn::merge::{Criterion, Graph, PrefixTree, State, first_fit};
use gramina::model::StateId;
use gramina::{Control, Sample};

struct SimilarEnds<'a> {
    tree: &'a PrefixTree,
    tolerance: f64,
}

impl Criterion for SimilarEnds<'_> {
    /// How many strings end in a state. The engine counts its visits.
    type Data = u32;

    fn data(&self, node: StateId) -> u32 {
        self.tree.nodes()[node as usize].ends
    }

    fn join(&self, a: State<u32>, b: State<u32>) -> Option<(u32, f64)> {
        let share = |state: State<u32>| f64::from(state.data) / f64::from(state.visits);
        let gap = (share(a) - share(b)).abs();
        (gap <= self.tolerance).then_some((a.data + b.data, -gap))
    }
}

fn main() -> gramina::Result<()> {
    let sample = Sample::unlabelled(&["ab", "ab", "ab", "ab", "abab", "abab", "ababab"])?;
    let tree = PrefixTree::new(&sample);
    let criterion = SimilarEnds { tree: &tree, tolerance: 0.5 };
    let mut graph = Graph::new(&tree, &criterion);
    first_fit(&tree, &mut graph, usize::MAX, &Control::default());

    let (table, _) = graph.table();
    for state in table.ids() {
        for transition in table.row(state) {
            println!(
                "{state} {} → {}",
                sample.alphabet().name(transition.symbol),
                transition.target
            );
        }
    }
    Ok(())
}
