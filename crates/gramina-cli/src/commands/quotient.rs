//! `gramina quotient`: merging the states that the user names.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use gramina::display::quoted;
use gramina::model::StateId;
use gramina::present::View;
use gramina::present::text;
use gramina::{Error, Model, Result};

use crate::options::Writing;

/// Merge the states of an acceptor by a given partition
///
/// The quotient may be an NFA. `info` shows the numbers of the states.
#[derive(Args)]
#[command(after_help = "\
Examples:
  gramina learn sample.txt --method pta -o tree.json
  gramina quotient tree.json --partition '{0,1} {3,4}' -o quotient.svg
  gramina quotient tree.json --partition 0,1 --deterministic")]
pub struct Quotient {
    model: PathBuf,
    /// The blocks, such as '{0,1} {2,4}' or '0,1;2,4'; a state left out stays alone
    #[arg(long, value_name = "BLOCKS")]
    partition: String,
    /// Go on merging until the quotient is deterministic
    #[arg(long)]
    deterministic: bool,
    #[command(flatten)]
    writing: Writing,
}

impl Quotient {
    pub fn run(self) -> Result<()> {
        self.writing.check(&[&self.model])?;
        let model = Model::load(&self.model)?;
        let nfa = model.to_nfa()?;
        let mut blocks = parse_partition(&self.partition, nfa.state_count())?;
        if self.deterministic {
            blocks = nfa.merge_until_deterministic(&blocks);
        }
        let quotient = model.quotient(&blocks)?;
        self.writing.write(&quotient, View::default())?;
        let partition = spell_partition(&blocks);
        self.writing.tell(&format!("Partition {partition}\n{}", text::overview(&quotient)))
    }
}

/// Each state's block, which goes by the first state that is written in it.
fn parse_partition(partition: &str, states: usize) -> Result<Vec<StateId>> {
    let mut blocks = vec![None; states];
    for block in partition.split(['{', '}', ';', '|']) {
        let mut first = None;
        for word in block.split([',', ' ']).filter(|word| !word.is_empty()) {
            let is_free = |&state: &StateId| blocks.get(state as usize) == Some(&None);
            let Some(state) = word.parse().ok().filter(is_free) else {
                return Err(Error::usage(format!(
                    "{} in --partition is not a state from 0 to {}, or comes twice",
                    quoted(word),
                    states - 1
                )));
            };
            blocks[state as usize] = Some(*first.get_or_insert(state));
        }
    }
    Ok(blocks.into_iter().zip(0..).map(|(block, state)| block.unwrap_or(state)).collect())
}

fn spell_partition(blocks: &[StateId]) -> String {
    let mut members = BTreeMap::<StateId, Vec<String>>::new();
    for (state, &block) in blocks.iter().enumerate() {
        members.entry(block).or_default().push(state.to_string());
    }
    let spelled = members.values().map(|states| format!("{{{}}}", states.join(",")));
    spelled.collect::<Vec<_>>().join(" ")
}
