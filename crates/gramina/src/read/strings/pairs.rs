//! The `pairs` format: inputs, a tab and outputs on each line.

use std::collections::BTreeSet;

use super::lists::SEPARATORS;
use crate::display::quoted;
use crate::read::ReadOptions;
use crate::read::source::Source;
use crate::{Classes, Record, Result, Text};

/// These are skipped wherever they are, since files may be joined. The others may be real pairs, and so only come first.
const HEADERS: [[&str; 2]; 2] = [["input", "output"], ["inputs", "outputs"]];
const FIRST_HEADERS: [[&str; 2]; 2] = [["source", "target"], ["word", "pronunciation"]];

/// The two sides of a line. Tabs that only align the second count as one.
fn sides(line: &str) -> Option<[&str; 2]> {
    let (input, output) = line.split_once('\t')?;
    let output = output.trim_start();
    (!output.contains('\t')).then(|| [input.trim_end(), output].map(unquoted))
}

/// A spreadsheet may put a whole side in quotes.
fn unquoted(side: &str) -> &str {
    let inside = side.strip_prefix('"').and_then(|side| side.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(side)
}

/// Whether a file with these first lines has pairs. Two symbols with a tab between them are also a
/// string, and a label or an id may stand beside one, so the two sides must match.
pub(crate) fn recognise(head: &[String], options: &ReadOptions) -> bool {
    let pairs: Vec<_> = head.iter().filter_map(|line| sides(line)).collect();
    if 2 * pairs.len() <= head.len() {
        return false;
    }
    if options.expects_pairs {
        return true;
    }
    if options.learned.is_some() {
        return options.has_outputs();
    }
    let polar = Classes::default();
    let has_labels = |side: usize| pairs.iter().all(|pair| polar.class(pair[side]).is_some());
    if has_labels(0) || has_labels(1) {
        return false;
    }
    let matches_at = |separator: &str| lengths_match(&pairs, |side| side.split(separator).count());
    match options.separator().flatten() {
        Some(given) => matches_at(given),
        None => {
            lengths_match(&pairs, |side| side.split_whitespace().count())
                || SEPARATORS.into_iter().any(matches_at)
                || are_spelled(&pairs)
                || are_of_several_words(&pairs)
                || are_related(&pairs)
        }
    }
}

/// Whether the sides vary as a text and its translation do, and not as a string and its id, its label or its count.
/// Either their lengths go together, or one is a small edit of the other.
fn are_related(pairs: &[[&str; 2]]) -> bool {
    const MIN_PAIRS: usize = 4;
    const MIN_CORRELATION: f64 = 0.5;
    const MIN_LIKENESS: f64 = 0.5;
    /// The edit distance of longer lines would take too long.
    const MAX_BYTES: usize = 500;
    let is_varied = |side: usize| {
        2 * pairs.iter().map(|pair| pair[side]).collect::<BTreeSet<_>>().len() > pairs.len()
    };
    let lengths: Vec<[f64; 2]> =
        pairs.iter().map(|pair| pair.map(|side| side.chars().count() as f64)).collect();
    let means =
        [0, 1].map(|side| lengths.iter().map(|pair| pair[side]).sum::<f64>() / pairs.len() as f64);
    let covariance = |a: usize, b: usize| {
        lengths.iter().map(|pair| (pair[a] - means[a]) * (pair[b] - means[b])).sum::<f64>()
    };
    // A few lines need a higher one, or chance would give it.
    let least = MIN_CORRELATION.max(1.0 - pairs.len() as f64 / 40.0);
    let lengths_go_together =
        covariance(0, 1) > least * (covariance(0, 0) * covariance(1, 1)).sqrt();
    let is_alike = |[input, output]: &&[&str; 2]| {
        input.len() > 2
            && input.len().max(output.len()) <= MAX_BYTES
            && strsim::normalized_levenshtein(input, output) >= MIN_LIKENESS
    };
    let are_counts = pairs.iter().all(|[_, output]| output.parse::<f64>().is_ok());
    let are_alike = 4 * pairs.iter().filter(is_alike).count() > 3 * pairs.len();
    pairs.len() >= MIN_PAIRS
        && is_varied(0)
        && is_varied(1)
        && ((lengths_go_together && !are_counts) || are_alike)
}

/// Whether most `pairs` have several words on both sides. If those do not match, a learner will say so.
fn are_of_several_words(pairs: &[[&str; 2]]) -> bool {
    let with_spaces = pairs.iter().filter(|pair| pair.iter().all(|side| side.contains(' ')));
    2 * with_spaces.count() > pairs.len()
}

/// Whether most `pairs` have an output for each input, and some have several. A Moore machine has one
/// more output, which comes before any input.
fn lengths_match(pairs: &[[&str; 2]], length: impl Fn(&str) -> usize) -> bool {
    let lengths = pairs.iter().map(|pair| pair.map(&length));
    let matched: Vec<_> =
        lengths.filter(|&[inputs, outputs]| (inputs..=inputs + 1).contains(&outputs)).collect();
    2 * matched.len() > pairs.len() && matched.iter().any(|&[inputs, _]| inputs > 1)
}

/// Whether the sides of each pair have as many characters, in a number that varies from pair to pair.
fn are_spelled(pairs: &[[&str; 2]]) -> bool {
    let lengths: Vec<_> = pairs.iter().map(|pair| pair.map(|side| side.chars().count())).collect();
    lengths.iter().all(|[inputs, outputs]| inputs == outputs)
        && lengths.iter().any(|other| *other != lengths[0])
}

/// Whether the first of many lines of words has one on each side that no other line has.
fn starts_with_strangers(head: &[String]) -> bool {
    const MIN_LINES: usize = 5;
    let Some((first, rest)) = head.split_first().filter(|_| head.len() >= MIN_LINES) else {
        return false;
    };
    let is_stranger = |side: &str| {
        side.chars().nth(1).is_some()
            && side.chars().all(char::is_alphabetic)
            && !rest.iter().any(|line| line.contains(side))
    };
    sides(first).is_some_and(|sides| sides.into_iter().all(is_stranger))
        && rest.iter().any(|line| line.contains(' '))
}

/// Calls `each` on every pair, and skips a header.
pub(crate) fn read(
    mut source: Source,
    mut each: impl FnMut(Record<'_>) -> Result<()>,
) -> Result<()> {
    let mut may_be_header = starts_with_strangers(&source.head()?);
    let mut is_first = true;
    source.lines(|place, line| {
        let Some([input, output]) = sides(line) else {
            return Err(place.error(format!(
                "{} is not inputs, one tab and outputs, as a pair must be; correct or remove it, or write ε for an empty side",
                quoted(line)
            )));
        };
        let is_header = |names: &[&str; 2]| {
            names[0].eq_ignore_ascii_case(input) && names[1].eq_ignore_ascii_case(output)
        };
        let is_strange = std::mem::take(&mut may_be_header);
        if (std::mem::take(&mut is_first) && FIRST_HEADERS.iter().any(is_header)) || HEADERS.iter().any(is_header) {
            return Ok(());
        }
        if is_strange {
            return Err(place.error(
                "this line may be a header; if so, remove it or write input and output, \
                 and if not, move it down",
            ));
        }
        let record = Record::new(place, Text::from_line(input));
        each(Record { output: Some(Text::from_line(output)), ..record })
    })
}
