//! An automaton as the page shows it: a picture for each stop of the slider, and the means to run strings.
//!
//! The scripts do no layout, so every picture is finished here.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::Serialize;

use super::cards::Cards;
use super::cases::Cases;
use super::runner::Runner;
use super::section::{Mark, Section};
use super::stage::Stage;
use crate::present::picture::{Detail, Overview, Picture, Route};
use crate::{Result, Symbol};

/// The numbers of edges at the stops of the slider, before the last. Each is about 1.7 times the one
/// before, so that few layouts cover the range.
const STOPS: [usize; 6] = [8, 15, 25, 42, 70, 120];

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Scene {
    /// What the switch between scenes calls it.
    pub name: String,
    /// From the fewest edges to the most. There are none if the model is made of several automata.
    pub stops: Vec<Stop>,
    /// The place of the one that is shown first.
    pub opening: usize,
    pub has_durations: bool,
    /// What is pointed out until the reader chooses something.
    pub marks: BTreeSet<Mark>,
    pub runner: Option<Runner>,
}

#[derive(Serialize)]
pub(super) struct Stop {
    svg: String,
    caption: Vec<String>,
    /// Icons as SVG, and what each means.
    legend: Vec<(String, &'static str)>,
    arrows: Vec<Arrow>,
}

#[derive(Serialize)]
struct Arrow {
    /// The source, the symbol and the target of each transition that it stands for.
    steps: Vec<(usize, Option<Symbol>, usize)>,
    card: Option<String>,
}

impl Stop {
    /// The page has the caption and the legend as text of its own, which stays in view.
    pub fn new(overview: &Overview<'_>, picture: &mut Picture<'_>) -> Self {
        let caption = std::mem::take(&mut picture.drawing.caption);
        let legend = std::mem::take(&mut picture.drawing.legend);
        let step = |(id @ (from, _), _)| {
            let edge = overview.edge(id);
            (from, edge.symbol.map(|name| overview.model.alphabet.symbol(name)), edge.target)
        };
        let arrow =
            |route: &Route<'_>| Arrow { steps: route.edges().map(step).collect(), card: None };
        Self {
            svg: picture.drawing.to_svg(),
            caption,
            legend: legend.iter().map(|key| (key.icon.to_svg(), key.text)).collect(),
            arrows: picture.routes.iter().map(arrow).collect(),
        }
    }
}

impl Scene {
    /// The scene, and a card for each state and edge that it draws. `max_edges` sets the opening picture.
    pub fn of(
        stage: &Stage<'_>,
        max_edges: Option<usize>,
        cases: Option<&Cases<'_>>,
    ) -> Result<(Self, Vec<Section>)> {
        let mut scene = Self { runner: Runner::of(stage.model), ..Self::default() };
        let Some(overview) = &stage.overview else { return Ok((scene, Vec::new())) };
        let opening = overview.detail(max_edges)?;
        let mut details = STOPS.map(|edges| overview.within(edges)).to_vec();
        details.extend([opening, overview.greatest_detail()]);
        details.sort_unstable();
        details.dedup();
        let draw = |&detail: &Detail| {
            let mut picture = overview.picture(detail);
            (Stop::new(overview, &mut picture), picture)
        };
        // The layouts differ greatly in cost, so each is a task of its own.
        let (mut stops, pictures): (Vec<_>, Vec<_>) =
            details.par_iter().with_max_len(1).map(draw).unzip();

        let mut cards = Cards::new(stage.index, overview, &pictures, cases);
        for (stop, picture) in stops.iter_mut().zip(&pictures) {
            for (arrow, route) in stop.arrows.iter_mut().zip(&picture.routes) {
                arrow.card = Some(cards.of_route(route));
            }
        }
        scene.stops = stops;
        scene.opening = details.partition_point(|&detail| detail < opening);
        scene.has_durations = overview.times.is_some();
        Ok((scene, cards.finish()))
    }
}
