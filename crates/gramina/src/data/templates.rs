//! The kinds of line in a raw log, and which of them a line is.
//!
//! A line's *shape* is its message as words, with [`VALUE`] for each run of numbers, paths and the
//! like. A *form* is a shape that may also have [`WORD`] where lines differ in a plain word. A
//! *template* is a form as users see it, with [`VALUE`] for each run of both, except at the start
//! of the message.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub(crate) const VALUE: &str = "<*>";
pub(crate) const WORD: &str = "<?>";

/// What the shape of a warning starts with, and that of an error.
pub(crate) const LEVELS: [&str; 2] = ["WARN", "ERROR"];

/// What the shape of an HTTP request that has failed ends with.
pub(crate) const FAILED_STATUSES: [&str; 2] = ["4xx", "5xx"];

/// The symbol of the training lines whose templates a model does not keep.
pub(crate) const RARE_LINE: &str = "(rare line)";

/// Words that say what was done or how it went, in lower case.
const OUTCOMES: &str = "ok done success successful successfully complete fail failure error timeout \
    invalid unknown not start stop begin end hit miss up down sent lost found login logout logon \
    logoff signin signup signout open close read write create update delete upload download \
    request response reset refresh lookup check change lock unlock";

/// A shorter word that ends as a participle does is as likely a name, such as `fred` or `ming`.
const MIN_PARTICIPLE_LENGTH: usize = 5;

/// The templates of a raw log. They hold none of the values in their slots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub struct Templates {
    /// Each form, and its template.
    templates: FxHashMap<String, String>,
    /// The forms that have a slot, by their number of words. Those with the fewest slots are first.
    with_slots: FxHashMap<usize, Vec<String>>,
}

impl From<Vec<String>> for Templates {
    fn from(mut forms: Vec<String>) -> Self {
        forms.sort_by_cached_key(|form| (form.matches(WORD).count(), form.clone()));
        let mut all = Self::default();
        for form in forms {
            if form.split(' ').any(is_slot) {
                all.with_slots.entry(form.split(' ').count()).or_default().push(form.clone());
            }
            let template = template_of(&form);
            all.templates.insert(template.clone(), template.clone());
            all.templates.insert(form, template);
        }
        all
    }
}

impl From<Templates> for Vec<String> {
    fn from(all: Templates) -> Self {
        let plain = all.templates.into_keys().filter(|form| !form.split(' ').any(is_slot));
        let mut forms: Self = plain.chain(all.with_slots.into_values().flatten()).collect();
        forms.sort_unstable();
        forms
    }
}

impl Templates {
    /// Each template once, in order.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.templates.values().map(String::as_str).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The template that a line of this `shape` fits.
    #[inline]
    pub(crate) fn find(&self, shape: &str) -> Option<&str> {
        let by_slots = || {
            let forms = self.with_slots.get(&shape.split(' ').count())?;
            self.templates.get(forms.iter().find(|form| fits(shape, form))?)
        };
        self.templates.get(shape).or_else(by_slots).map(String::as_str)
    }

    /// Those for which `keep` holds.
    pub(crate) fn filter(self, keep: impl Fn(&str) -> bool) -> Self {
        let mut forms = Vec::from(self);
        forms.retain(|form| keep(&template_of(form)));
        forms.into()
    }
}

fn fits(shape: &str, form: &str) -> bool {
    shape.split(' ').zip(form.split(' ')).all(|(word, wanted)| match wanted {
        WORD => true,
        // An id may happen to have no digit.
        VALUE => !is_outcome(word),
        _ => word == wanted,
    })
}

pub(crate) fn is_slot(word: &str) -> bool {
    word == VALUE || word == WORD
}

/// Whether a word says what has happened, and so tells one kind of line from another.
pub(crate) fn is_outcome(word: &str) -> bool {
    static SET: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| OUTCOMES.split(' ').chain(FAILED_STATUSES).collect());
    let word = word.rsplit('=').next().unwrap_or(word).trim_end_matches(':').to_lowercase();
    is_participle(&word) || SET.contains(word.as_str())
}

pub(crate) fn is_participle(word: &str) -> bool {
    word.len() >= MIN_PARTICIPLE_LENGTH && (word.ends_with("ed") || word.ends_with("ing"))
}

fn template_of(form: &str) -> String {
    let mut template = String::new();
    for word in form.split(' ') {
        let is_at_start = template.is_empty() || LEVELS.contains(&template.as_str());
        if is_slot(word) && (is_at_start || template.ends_with(VALUE)) {
            continue;
        }
        if !template.is_empty() {
            template.push(' ');
        }
        template += if is_slot(word) { VALUE } else { word };
    }
    if template.is_empty() { VALUE.into() } else { template }
}
