//! The templates of a raw log, for their own sake.

use rustc_hash::FxHashMap;

use super::census::Census;

use super::lines;
use crate::Result;
use crate::read::ReadOptions;
use crate::read::source::Source;

/// The kinds of line in a raw log. [`Input::templates`](crate::read::Input::templates) makes one.
#[derive(Clone, Debug, Default)]
pub struct TemplateList {
    /// Each template and its number of entries, the commonest first.
    pub counts: Vec<(String, u64)>,
    /// For each line that is not blank, its number in its file and the index of its template. A stack
    /// trace has the template of the line that it follows.
    pub lines: Vec<(u64, usize)>,
}

/// Gathers the lines of a [`TemplateList`].
#[derive(Default)]
pub(crate) struct Lister {
    census: Census,
    /// Each line's number, and that of its shape.
    lines: Vec<(u64, usize)>,
}

impl Lister {
    pub fn read(&mut self, mut source: Source, options: &ReadOptions) -> Result<()> {
        let is_timed = lines::has_timestamps(&mut source, options)?;
        let mut shape = None;
        lines::read(source, options, is_timed, |place, _, entry| {
            if let Some(entry) = entry {
                shape = Some(self.census.add(entry.shape, 0)?);
            }
            self.lines.extend(shape.map(|shape| (place.line, shape as usize)));
            Ok(())
        })
    }

    pub fn finish(mut self) -> TemplateList {
        let names = self.census.template_of_each();
        let mut totals = FxHashMap::<&str, u64>::default();
        for (name, (_, count)) in names.iter().zip(self.census.counts()) {
            *totals.entry(name).or_default() += count;
        }
        let mut counts: Vec<(&str, u64)> = totals.into_iter().collect();
        counts.sort_unstable_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(b.0)));
        let indices: FxHashMap<&str, usize> =
            counts.iter().map(|&(name, _)| name).zip(0..).collect();
        let index_of_shape: Vec<usize> = names.iter().map(|name| indices[name.as_str()]).collect();
        for (_, shape) in &mut self.lines {
            *shape = index_of_shape[*shape];
        }
        let counts = counts.into_iter().map(|(name, count)| (name.into(), count)).collect();
        TemplateList { counts, lines: self.lines }
    }
}
