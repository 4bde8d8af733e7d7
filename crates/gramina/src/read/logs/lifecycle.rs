//! Makes a symbol of an activity and its lifecycle value, which is called its phase here.
//!
//! An activity that has one phase keeps its name. One that has several gets a symbol for each, since
//! a start and a completion would otherwise look like doing it twice.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::events::JOINT;
use crate::data::interner::Interner;
use crate::data::reading::Phases;
use crate::read::Lifecycle;

/// The phase of an event that names none, as in the XES standard.
const COMPLETE: &str = "complete";
/// Between an activity and its phase in a key. Text with this character is refused.
const KEY_JOINT: char = '\0';

/// Numbers each pair of an activity and a phase.
#[derive(Default)]
pub(super) struct Kinds {
    /// The activity alone if it is complete, which saves most logs from building keys.
    keys: Interner,
    /// The last key that was built. It is reused, to save an allocation.
    key: String,
    /// Whether any event has named its phase.
    pub has_phases: bool,
}

impl Kinds {
    #[inline]
    pub fn intern(&mut self, activity: &str, phase: &str) -> u32 {
        self.has_phases |= !phase.is_empty();
        if phase.is_empty() || phase.eq_ignore_ascii_case(COMPLETE) {
            return self.keys.intern(activity);
        }
        self.key.clear();
        self.key.push_str(activity);
        self.key.push(KEY_JOINT);
        self.key.extend(phase.chars().flat_map(char::to_lowercase));
        self.keys.intern(&self.key)
    }

    /// A text that stands for the kind in any log.
    pub fn key(&self, kind: u32) -> &str {
        self.keys.name(kind)
    }

    /// The activity and the phase of each kind.
    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.keys.names().iter().map(|key| key.rsplit_once(KEY_JOINT).unwrap_or((key, COMPLETE)))
    }

    /// The phases of every activity.
    pub fn phases(&self) -> Phases {
        let mut phases = Phases::new();
        for (activity, phase) in self.pairs() {
            phases.entry(activity.into()).or_default().insert(phase.into());
        }
        phases
    }

    /// The [`symbol`] of each kind.
    pub fn symbols(&self, lifecycle: Lifecycle, phases: &Phases) -> Vec<Option<String>> {
        self.pairs()
            .map(|(activity, phase)| symbol(activity, phase, lifecycle, phases).map(String::from))
            .collect()
    }
}

/// The symbol of an event, or `None` if it does not count. `phase` is in lower case. An activity that
/// `phases` lacks is taken to have only been completed.
pub(super) fn symbol<'a>(
    activity: &'a str,
    phase: &str,
    lifecycle: Lifecycle,
    phases: &Phases,
) -> Option<Cow<'a, str>> {
    let phase = if phase.is_empty() { COMPLETE } else { phase };
    let is_only_phase = match phases.get(activity) {
        Some(all) => all.len() == 1 && all.contains(phase),
        None => phase == COMPLETE,
    };
    match lifecycle {
        Lifecycle::All if !is_only_phase => Some(format!("{activity}{JOINT}{phase}").into()),
        Lifecycle::Complete if phase != COMPLETE => None,
        Lifecycle::All | Lifecycle::Complete | Lifecycle::Ignore => Some(activity.into()),
    }
}

/// The `phases` that a model has to remember: those of the activities that were not only completed.
pub(super) fn unusual(phases: &Phases) -> Phases {
    let usual = BTreeSet::from([COMPLETE.to_owned()]);
    phases.clone().into_iter().filter(|(_, all)| *all != usual).collect()
}
