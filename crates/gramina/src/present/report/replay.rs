//! The steps of a merging method, each with the automaton as it then stands.

use rayon::prelude::*;
use serde::Serialize;

use super::runner::Runner;
use super::scene::{Scene, Stop};
use crate::Result;
use crate::model::Step;
use crate::present::picture::Overview;

#[derive(Serialize)]
pub(super) struct ReplayStep {
    attempts: Vec<String>,
    outcome: String,
    /// It is empty while the automaton is too large to draw.
    scene: Scene,
}

pub(super) fn steps(trace: &[Step]) -> Result<Vec<ReplayStep>> {
    trace.par_iter().map(replay_step).collect()
}

fn replay_step(step: &Step) -> Result<ReplayStep> {
    let mut scene = Scene::default();
    if let Some(snapshot) = &step.snapshot {
        let overview = Overview::new(&snapshot.model, &[])?;
        scene.stops = vec![Stop::new(&overview, &mut overview.snapshot(&snapshot.states))];
        scene.runner = Runner::of(&snapshot.model);
    }
    let attempts = step.attempts.iter().map(ToString::to_string).collect();
    Ok(ReplayStep { attempts, outcome: step.outcome.clone(), scene })
}
