//! Says how to read a picture of an automaton. It explains only what that picture has.

use super::automaton::Overview;
use super::chains::Route;
use super::drawing::{Icon, Key, Node};
use super::flow::Family;
use crate::model::Colour;

pub(super) fn of(overview: &Overview<'_>, nodes: &[Node], routes: &[Route<'_>]) -> Vec<Key> {
    let mut keys = vec![Key { icon: Icon::Start, text: "The start" }];
    if nodes.iter().any(|node| node.has_double_outline) {
        let text = match overview.family {
            Family::Distribution => "A state where some end. It is green if a quarter do",
            Family::Acceptor => "An accepting state",
            Family::Machine => {
                "A state where an input may end. Any output in it is then written last"
            }
        };
        keys.push(Key { icon: Icon::End, text });
    }
    if nodes.iter().any(|node| node.has_hidden_exits) {
        keys.push(Key {
            icon: Icon::Hidden,
            text: "A state with exits that are hidden. Those also add to the counts of the states that they lead to",
        });
    }
    if !routes.is_empty() {
        keys.push(Key { icon: Icon::Arrow, text: arrow_text(overview) });
    }
    if routes.iter().any(|route| route.length() > 1) {
        let text = "An edge with “then”, “in any order” or a word in quotes stands for several steps, and its figures for all of them together";
        keys.push(Key { icon: Icon::None, text });
    }
    keys
}

fn arrow_text(overview: &Overview<'_>) -> &'static str {
    let mut edges = overview.states.iter().flat_map(|state| &state.edges);
    match overview.family {
        Family::Distribution if overview.shows_counts() => {
            "A step, with its share of the visits to the state that it leaves, and how often it was taken"
        }
        Family::Distribution => {
            "A step. Each percentage is a share of the visits to its state. Heavier is commoner"
        }
        Family::Acceptor if overview.usage.is_counted => {
            "Symbols, and how often the training strings read them here. Heavier is commoner"
        }
        Family::Acceptor => "The symbols that lead from one state to another",
        Family::Machine if edges.clone().any(|edge| edge.output.is_some()) => {
            "Inputs / their output"
        }
        Family::Machine if edges.any(|edge| edge.probability.is_some()) => {
            "An input, and how often it leads this way from its state. The output is in the state that it leads to"
        }
        Family::Machine => "Inputs. Their output is in the state that they lead to",
    }
}

pub(super) fn fill_of(colour: Colour) -> &'static str {
    match colour {
        Colour::White => "#fff",
        Colour::Red => "#f9c9c4",
        Colour::Blue => "#c5daf9",
    }
}

/// The keys of the colours of red-blue merging.
pub(super) fn colours() -> [Key; 2] {
    [
        Key { icon: Icon::Filled(fill_of(Colour::Red)), text: "A red state, which is settled" },
        Key {
            icon: Icon::Filled(fill_of(Colour::Blue)),
            text: "A blue state, which is next to be decided",
        },
    ]
}
