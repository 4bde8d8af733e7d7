//! HTML reports, each one file that needs no network. That of a model is written by [`Export`](crate::write::Export).
//!
//! Every report is a `page` of `section`s, beside the pictures of its `scene`s. The folder `page` has the
//! templates, the style and the scripts. `about` speaks of a model, and `log` and `activities` of the `cases` behind
//! one. `cards` open on a picture's states and edges, and `runner` lets the page run strings.

mod about;
mod activities;
mod cards;
mod cases;
mod changes;
mod comparison;
mod endings;
mod findings;
mod log;
mod page;
mod replay;
mod runner;
mod scene;
mod section;

use self::activities::Activities;
use self::cases::Cases;
pub use self::changes::of_changes;
pub use self::comparison::of_comparison;
pub use self::findings::of_findings;
use self::log::Log;
use self::page::Page;
use self::scene::Stage;
use super::{View, text};
use crate::display::{base_name, thousands};
use crate::{Model, Result};

/// The report of a model.
pub(crate) fn of_model(model: &Model, view: View<'_>) -> Result<String> {
    let (stage, cases) =
        rayon::join(|| Stage::new(0, model, &[]), || Cases::of(model, view.sample));
    let (stage, cases) = (stage?, cases?);
    let size = text::size(model);
    let mut page = match (view.name, &cases) {
        (Some(name), Some(_)) if model.training.strings > 0 => {
            let cases = thousands(model.training.strings as f64);
            Page::new(name, &[&format!("{cases} cases, as a {size}")])
        }
        (Some(name), _) => Page::new(name, &[&size]),
        (None, _) => Page::new(&size, &[]),
    };
    page.add_scene(stage.scene(view.max_edges, cases.as_ref())?);
    page.data.steps = replay::steps(view.trace)?;
    page.answers.extend(about::of_classes(model, view.sample));
    if let Some(cases) = &cases {
        Log { stage: &stage, cases, activities: Activities::of(cases) }
            .add_to(&mut page, view.sample)?;
        if let Some((runner, commonest)) = page.data.scenes[0]
            .runner
            .as_mut()
            .zip(cases.variants.first())
            .filter(|(_, it)| it.count > 1.0)
        {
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
