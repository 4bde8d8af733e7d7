//! HTML reports, each one file that needs no network. That of a model is written by [`Export`](crate::write::Export).
//!
//! Every report is a `page` of `section`s, beside the pictures of its `scene`s. The folder `page` has the
//! templates, the style and the scripts. A `stage` finds what to light on a scene. `about` and `classes` speak of a model, and `log` and `activities` of the `cases` behind
//! one. `cards` open on a picture's states and edges, and `runner` lets the page run strings.

mod about;
mod activities;
mod cards;
mod cases;
mod changes;
mod classes;
mod comparison;
mod endings;
mod findings;
mod log;
mod page;
mod replay;
mod runner;
mod scene;
mod section;
mod stage;

use self::activities::Activities;
use self::cases::Cases;
pub use self::changes::of_changes;
pub use self::comparison::of_comparison;
pub use self::findings::{of_findings, of_outliers};
use self::log::Log;
use self::page::Page;
use self::scene::Scene;
use self::stage::Stage;
use super::{View, text};
use crate::display::base_name;
use crate::{Model, Result};

/// The report of a model.
pub(crate) fn of_model(model: &Model, view: View<'_>) -> Result<String> {
    let (stage, cases) =
        rayon::join(|| Stage::new(0, model, &[]), || Cases::of(model, view.sample));
    let (stage, cases) = (stage?, cases?);
    let size = text::size(model);
    let counts = cases.as_ref().and_then(|_| log::case_counts(&model.training));
    let lead =
        counts.map_or(size.clone(), |counts| format!("{counts} Their state machine is a {size}."));
    let mut page =
        view.name.map_or_else(|| Page::new(&size, &[]), |name| Page::new(name, &[&lead]));
    page.add_scene(Scene::of(&stage, view.max_edges, cases.as_ref())?);
    page.data.steps = replay::steps(view.trace)?;
    page.answers.extend(classes::section(model, view.sample));
    if let Some(cases) = &cases {
        Log { stage: &stage, cases, activities: Activities::of(&stage, cases) }
            .add_to(&mut page, view.sample)?;
        let commonest = cases.variants.first().filter(|variant| variant.count > 1.0);
        if let (Some(runner), Some(commonest)) = (&mut page.data.scenes[0].runner, commonest) {
            runner.example = model.spell(&commonest.string);
        }
    }
    page.background.push(about::of_model("about", "About the model", model));
    Ok(page.to_string())
}

/// What a report calls two inputs with these `names`.
fn names_of_sides(names: [&str; 2]) -> [String; 2] {
    let [first, second] = names.map(base_name);
    if first == second {
        [format!("{first} (A)"), format!("{second} (B)")]
    } else {
        [first.into(), second.into()]
    }
}
