//! FASTA, the format of biological sequences. Each entry is a title that starts with `>` and an
//! id, then the lines of its sequence. A line that starts with `;` or `#` is a comment.

use crate::data::columns::Role;
use crate::display::quoted;
use crate::read::ReadOptions;
use crate::read::source::Source;
use crate::read::tables::parse_count;
use crate::{Place, Record, Result, Text};

/// The tag that holds the label, unless the user names another.
const LABEL_TAG: &str = "label";
const COMMENT_MARKS: [char; 2] = [';', '#'];
/// What may stand between the tags of a title.
const TAG_SEPARATORS: [char; 4] = [' ', '\t', '|', ';'];

/// Whether a file with these first lines is FASTA. Other strings may start with `>` too, so most
/// titles must have a sequence under them.
pub(crate) fn recognise(head: &[String]) -> bool {
    let mut lines = head.iter().filter(|line| !line.starts_with(COMMENT_MARKS));
    let (titles, sequences): (Vec<_>, Vec<_>) =
        lines.clone().partition(|line| line.starts_with('>'));
    let starts_with_title =
        lines.next().is_some_and(|line| line.starts_with('>') && line.len() > 1);
    let fits_sequence = |c: char| c.is_ascii_alphanumeric() || "*-. ".contains(c);
    starts_with_title
        && titles.len() <= 2 * sequences.len()
        && sequences.iter().all(|line| line.chars().all(fits_sequence))
}

/// Calls `each` on every entry.
pub(crate) fn read(
    source: Source,
    options: &ReadOptions,
    mut each: impl FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    let file = source.name.clone();
    let mut current: Option<Entry> = None;
    source.lines(|place, line| {
        if let Some(title) = line.strip_prefix('>') {
            if let Some(entry) = &current {
                each(entry.record(&file, options)?)?;
            }
            current =
                Some(Entry { line: place.line, title: title.into(), residues: String::new() });
        } else if !line.starts_with(COMMENT_MARKS) {
            let Some(entry) = &mut current else {
                return Err(place.error("a FASTA file starts with a line that starts with >"));
            };
            entry.add_residues(line);
        }
        Ok(())
    })?;
    match current {
        Some(entry) => each(entry.record(&file, options)?),
        None => Ok(()),
    }
}

struct Entry {
    /// The line of the title.
    line: u64,
    title: String,
    residues: String,
}

impl Entry {
    /// Lower case only marks repeats, and digits only number the lines.
    fn add_residues(&mut self, line: &str) {
        let letters = line.chars().filter(|c| !c.is_whitespace() && !c.is_ascii_digit());
        self.residues.extend(letters.map(|c| c.to_ascii_uppercase()));
    }

    fn record<'a>(&'a self, file: &'a str, options: &ReadOptions) -> Result<Record<'a>> {
        let place = Place { file, line: self.line };
        let tags = options.columns(|_, tag| tag_value(&self.title, tag).is_some());
        let value = |role| {
            let Some(column) = tags.named(role) else { return Ok(None) };
            let tag = column.names()[0];
            let missing =
                || place.error(format!("this title has no tag {}", quoted(&format!("{tag}="))));
            tag_value(&self.title, tag).ok_or_else(missing).map(Some)
        };
        let label = value(Role::Label)?.or_else(|| tag_value(&self.title, LABEL_TAG));
        let count = parse_count(place, value(Role::Count)?.unwrap_or_default())?;
        // A last star only marks the end of a protein.
        let residues = self.residues.strip_suffix('*').unwrap_or(&self.residues);
        let id = self.title.split_whitespace().next();
        Ok(Record { id, label, count, ..Record::new(place, Text::Plain(residues)) })
    }
}

/// The value of `tag=value` or `[tag=a longer value]` in a title.
fn tag_value<'a>(title: &'a str, tag: &str) -> Option<&'a str> {
    title.match_indices('=').find_map(|(equals, _)| {
        let tag_start = equals.checked_sub(tag.len())?;
        let (before, name) = title[..equals].split_at_checked(tag_start)?;
        let is_bracketed = before.ends_with('[');
        let is_whole_word = is_bracketed || before.ends_with(TAG_SEPARATORS);
        if !is_whole_word || !name.eq_ignore_ascii_case(tag) {
            return None;
        }
        let ends: &[char] = if is_bracketed { &[']'] } else { &TAG_SEPARATORS };
        title[equals + 1..].split(ends).next().filter(|value| !value.is_empty())
    })
}
