//! Counts the shapes of a log's lines, and makes templates of them.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::mining::mine;
use crate::data::interner::Interner;
use crate::data::templates::{RARE_LINE, Templates};
use crate::{Error, Result};

/// After each so many shapes they are mined, and a new one that fits a template is counted under
/// that. It is a round number, which keeps names that never repeat from filling the census.
const SHAPES_PER_ROUND: usize = 100_000;

/// A log that fills several rounds with shapes that fit no template is free text. This bounds memory.
const MAX_SHAPES: usize = 5 * SHAPES_PER_ROUND;

/// A template with so many lines is kept even if one case has them all, as a daemon's may. It is a
/// round number.
const ENOUGH_LINES: u64 = 10;

/// The lines of one shape or template.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lines {
    count: u64,
    /// A hash of their case, unless they are in several.
    only_case: Option<u32>,
}

impl Lines {
    fn are_rare(self) -> bool {
        self.only_case.is_some() && self.count < ENOUGH_LINES
    }

    fn join(&mut self, other: Self) {
        self.count += other.count;
        self.only_case = self.only_case.filter(|&case| other.only_case == Some(case));
    }
}

/// The distinct shapes so far, numbered in order of first appearance.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(String, Lines)>", into = "Vec<(String, Lines)>")]
pub(crate) struct Census {
    shapes: Interner,
    lines: Vec<Lines>,
    interim: Templates,
}

/// The templates that a model may keep, and how many lines fit none of them.
pub(super) struct Vetted {
    pub templates: Templates,
    /// The symbol of each shape.
    pub symbols: FxHashMap<String, String>,
    pub rare_count: u64,
}

impl Census {
    /// Counts a line of the `case` that has this hash, and returns the number of its shape.
    #[inline]
    pub fn add(&mut self, shape: &str, case: u32) -> Result<u32> {
        let number = self.shapes.get(shape).map_or_else(|| self.number_of_new(shape), Ok)?;
        self.count(number, Lines { count: 1, only_case: Some(case) });
        Ok(number)
    }

    #[cold]
    fn number_of_new(&mut self, shape: &str) -> Result<u32> {
        if let Some(template) = self.interim.find(shape) {
            return Ok(self.shapes.intern(template));
        }
        if self.lines.len() == MAX_SHAPES {
            return Err(Error::limit(format!(
                "the log has more than {MAX_SHAPES} kinds of line; leave out those that hold free text"
            )));
        }
        if (self.lines.len() + 1).is_multiple_of(SHAPES_PER_ROUND) {
            self.interim = self.templates();
        }
        Ok(self.shapes.intern(shape))
    }

    #[inline]
    fn count(&mut self, number: u32, lines: Lines) {
        match self.lines.get_mut(number as usize) {
            Some(earlier) => earlier.join(lines),
            None => self.lines.push(lines),
        }
    }

    /// Adds the lines of another part of the log.
    pub fn merge(&mut self, other: impl Into<Vec<(String, Lines)>>) {
        for (shape, lines) in other.into() {
            let number = self.shapes.intern(&shape);
            self.count(number, lines);
        }
    }

    /// The shapes, by their numbers.
    pub fn shapes(&self) -> &[String] {
        self.shapes.names()
    }

    /// Templates that fit all the shapes.
    pub fn templates(&self) -> Templates {
        mine(self.counts())
    }

    /// Each shape, with its number of lines.
    pub fn counts(&self) -> impl Iterator<Item = (&str, u64)> {
        self.shapes().iter().map(String::as_str).zip(self.lines.iter().map(|lines| lines.count))
    }

    /// The template of each shape.
    pub fn template_of_each(&self) -> Vec<String> {
        self.fit(&self.templates())
    }

    fn fit(&self, templates: &Templates) -> Vec<String> {
        self.shapes().iter().map(|shape| templates.find(shape).unwrap_or(shape).into()).collect()
    }

    /// In a template that only one case has, any word may be a value. So such templates are not kept,
    /// and their lines become one symbol.
    pub(super) fn vet(&self) -> Vetted {
        let all = self.templates();
        let templates = self.fit(&all);
        let mut totals = FxHashMap::<&str, Lines>::default();
        for (template, &lines) in templates.iter().zip(&self.lines) {
            totals.entry(template).and_modify(|total| total.join(lines)).or_insert(lines);
        }
        let is_kept = |template: &str| totals.get(template).is_some_and(|lines| !lines.are_rare());
        let symbol =
            |template: &String| if is_kept(template) { template.clone() } else { RARE_LINE.into() };
        Vetted {
            symbols: self.shapes().iter().cloned().zip(templates.iter().map(symbol)).collect(),
            rare_count: totals
                .values()
                .filter(|lines| lines.are_rare())
                .map(|lines| lines.count)
                .sum(),
            templates: all.filter(is_kept),
        }
    }
}

impl From<Vec<(String, Lines)>> for Census {
    fn from(listed: Vec<(String, Lines)>) -> Self {
        let mut census = Self::default();
        census.merge(listed);
        census
    }
}

impl From<Census> for Vec<(String, Lines)> {
    fn from(census: Census) -> Self {
        census.shapes().iter().cloned().zip(census.lines.iter().copied()).collect()
    }
}
