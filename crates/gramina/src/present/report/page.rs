//! The slots of `page/page.html`, and the JSON and the scripts that go with them.

use std::collections::BTreeSet;

use askama::Template;
use regex::Regex;
use serde::Serialize;

use super::about;
use super::replay::ReplayStep;
use super::scene::Scene;
use super::section::{Action, Mark, Section};
use super::stage::Stage;
use crate::Result;
use crate::display::printable;

/// Each comes after those that it imports.
const SCRIPTS: [&str; 14] = [
    include_str!("page/dom.js"),
    include_str!("page/state.js"),
    include_str!("page/symbols.js"),
    include_str!("page/paths.js"),
    include_str!("page/smoothing.js"),
    include_str!("page/verdict.js"),
    include_str!("page/viewport.js"),
    include_str!("page/gestures.js"),
    include_str!("page/lights.js"),
    include_str!("page/picture.js"),
    include_str!("page/cards.js"),
    include_str!("page/trial.js"),
    include_str!("page/controls.js"),
    include_str!("page/main.js"),
];

/// What a report that lists no cases says of itself.
const NO_CASES: &str = "This report holds no case ids, and no lines of a raw log. It names the symbols, and so can spell sequences of them from its input.";

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct Page {
    title: String,
    /// The lines under the title.
    lead: Vec<String>,
    /// The sections above the page's tools, and those below.
    pub answers: Vec<Section>,
    pub background: Vec<Section>,
    pub cards: Vec<Section>,
    /// What it holds of the user's data.
    pub contents: &'static str,
    pub data: Data,
}

/// What the scripts read. `page/data.d.ts` has their side of it.
#[derive(Default, Serialize)]
pub(super) struct Data {
    pub scenes: Vec<Scene>,
    /// The place of the scene that is shown first.
    pub opening: usize,
    pub steps: Vec<ReplayStep>,
    /// What can be searched for, by name.
    pub activities: Vec<(String, Action)>,
}

impl Page {
    pub fn new(title: &str, lead: &[&str]) -> Self {
        Self {
            title: printable(title).into(),
            lead: lead.iter().map(|line| printable(line).into()).collect(),
            answers: Vec::new(),
            background: Vec::new(),
            cards: Vec::new(),
            contents: NO_CASES,
            data: Data::default(),
        }
    }

    pub fn add_scene(&mut self, (scene, cards): (Scene, Vec<Section>)) {
        self.data.scenes.push(scene);
        self.cards.extend(cards);
    }

    /// Adds the scene of one of two models that are compared, and what there is to say of it.
    pub fn add_side(&mut self, stage: &Stage<'_>, name: &str, marks: BTreeSet<Mark>) -> Result<()> {
        let (scene, cards) = Scene::of(stage, None, None)?;
        self.add_scene((Scene { name: name.into(), marks, ..scene }, cards));
        let id = format!("about-{}", stage.index);
        self.background.push(
            about::of_model(&id, &format!("About the model of {name}"), stage.model).folded(),
        );
        Ok(())
    }

    fn has_pictures(&self) -> bool {
        self.data.scenes.iter().any(|scene| !scene.stops.is_empty())
    }

    /// No `<` may stand in it, or a symbol such as `</script>` would end its element.
    fn json(&self) -> String {
        serde_json::to_string(&self.data).expect("its keys are text").replace('<', r"\u003c")
    }

    /// The modules as one, since a page of one file has nothing to import from.
    fn script(&self) -> String {
        let links = Regex::new(r"(?ms)^import .*?;$|^export ").expect("the pattern is valid");
        links.replace_all(&SCRIPTS.concat(), "").into()
    }
}
