//! Guesses which id ties the lines of a log into cases, as a pattern that the user could have given.
//!
//! Each value in the first lines suggests patterns: by its key, its prefix, its spelling and its
//! column. The right one makes each line's template predictable from the last line with the same id.
//! A thread or a host may do that too, so ids that last long count for less, and usual names for
//! more. The constants are rules of thumb.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::case::{CasePattern, keyed};
use super::census::Census;
use super::parser::Parser;
use super::stamp;
use super::words::is_time_key;
use crate::data::interner::Interner;
use crate::error::message;
use crate::{Error, Message, Result, Setting};

/// The id is guessed from so many lines, in which most logs have many whole cases.
pub(super) const GUESSING_LINES: usize = 20_000;

/// Patterns are taken from the first so many bytes of so many lines, and so many of the commonest are tried.
const SUGGESTING_BYTES: usize = 2_000;
const SUGGESTING_LINES: usize = 300;
const MAX_PATTERNS: usize = 40;

/// Only the first so many fields of a line stand in columns.
const MAX_COLUMN: usize = 8;

/// The least share of the lines that an id must be in.
const MIN_COVERAGE: f64 = 0.2;

/// An id must show so many of three signs, as any one may mislead. It has a usual name. It is in this
/// share of the lines. It makes so many cases, and saves this share of the bits that their templates take.
const MIN_SIGNS: usize = 2;
const WIDE_COVERAGE: f64 = 0.5;
const MIN_CASES: usize = 5;
const MIN_SAVING: f64 = 0.1;

/// What a name is worth in bits a line, if it is usual for a case and if it only says that it is an id.
const CASE_BONUS: f64 = 1.0;
const ID_BONUS: f64 = 0.3;

/// An id that lasts through all the lines loses this share of the bits that it saves.
const LONGEVITY_COST: f64 = 0.75;

/// Two ids are rivals if the second has this share of the score of the first, and they make numbers
/// of cases that are further apart than this.
const RIVAL_SCORE: f64 = 0.97;
const RIVAL_CASES: f64 = 0.8;

/// The most patterns that a message offers.
const MAX_OFFERED: usize = 3;

const CASE_NAMES: [&str; 19] = [
    "req",
    "request",
    "rid",
    "trace",
    "correlation",
    "corr",
    "session",
    "sess",
    "sid",
    "transaction",
    "txn",
    "tx",
    "block",
    "blk",
    "job",
    "order",
    "case",
    "conn",
    "connection",
];

const PROCESS: &str = r"\[(\d+)\]";
const BRACKETED: &str = r"\[([\w-]*\d[\w-]*)\]";
const UUID: &str = r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b";
const ADDRESS: &str = r"\b\d{1,3}(?:\.\d{1,3}){3}\b";
const SOCKET: &str = r"\b\d{1,3}(?:\.\d{1,3}){3}:\d+";

/// A pattern, and what its name is worth.
type Suggestion = (String, f64);

/// How well one pattern groups the lines.
struct Trial {
    pattern: String,
    score: f64,
    case_count: usize,
    is_plausible: bool,
}

/// The pattern for the first `lines` of the file with this `name`. If that is in doubt, the error asks.
pub(super) fn guess_from<'a>(
    lines: impl Iterator<Item = &'a str>,
    mut parser: Parser,
    name: &str,
) -> Result<String> {
    let mut census = Census::default();
    let mut entries = Vec::new();
    for line in lines {
        if let Some(entry) = parser.parse(line) {
            entries.push((line, census.add(entry.shape, 0)?));
        }
    }
    let mut names = Interner::default();
    let numbers: Vec<u32> =
        census.template_of_each().iter().map(|template| names.intern(template)).collect();
    for (_, shape) in &mut entries {
        *shape = numbers[*shape as usize];
    }
    choose(&entries).map_err(|doubt| Error::data(message![format!("{name}: "), doubt]))
}

/// Each of the `lines` comes with the number of its template.
fn choose(lines: &[(&str, u32)]) -> Result<String, Message> {
    let attempt = |suggestion| Trial::new(suggestion, lines);
    let mut trials: Vec<Trial> = suggestions(lines).into_par_iter().filter_map(attempt).collect();
    trials.sort_by(|a, b| b.is_plausible.cmp(&a.is_plausible).then(b.score.total_cmp(&a.score)));
    let [best, others @ ..] = &trials[..] else {
        return Err(ask("no id ties its lines together", &[]));
    };
    if !best.is_plausible {
        let offered: Vec<&Trial> =
            trials.iter().filter(|trial| trial.score > 0.0).take(MAX_OFFERED).collect();
        return Err(ask("no id clearly ties its lines together", &offered));
    }
    let is_rival = |other: &&Trial| {
        let counts = [other.case_count, best.case_count].map(|count| count as f64);
        other.is_plausible
            && other.score >= RIVAL_SCORE * best.score
            && counts[0].min(counts[1]) < RIVAL_CASES * counts[0].max(counts[1])
    };
    match others.iter().find(is_rival) {
        Some(rival) => Err(ask("two ids tie its lines together about as well", &[best, rival])),
        None => Ok(best.pattern.clone()),
    }
}

fn ask(doubt: &str, offered: &[&Trial]) -> Message {
    let offers = offered.iter().enumerate().map(|(index, trial)| {
        message![if index == 0 { "" } else { " or " }, Setting::CasePattern.to(&trial.pattern)]
    });
    message![
        format!("this is a raw log, and {doubt}; name the id with "),
        if offered.is_empty() { Setting::CasePattern.into() } else { offers.collect::<Message>() },
        ", or cut the log by time with ",
        Setting::Window.to("60s"),
        ". If each line is a string, give ",
        Setting::Format.to("lines"),
    ]
}

/// The commonest patterns that the values in `lines` suggest. Of two that serve alike, the first is
/// the better to show.
fn suggestions(lines: &[(&str, u32)]) -> Vec<Suggestion> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)[0-9A-Za-z][\w.-]*").expect("the pattern is valid"));
    let mut counts = FxHashMap::<String, (usize, f64)>::default();
    for (line, _) in lines.iter().step_by(lines.len().div_ceil(SUGGESTING_LINES).max(1)) {
        let line = &line[..line.floor_char_boundary(SUGGESTING_BYTES)];
        let time = stamp::find(line).unwrap_or_default();
        let mut seen = FxHashSet::default();
        for token in TOKEN
            .find_iter(line)
            .filter(|token| token.end() <= time.start || token.start() >= time.end)
        {
            for (pattern, bonus) in
                suggest(&line[..token.start()], token.as_str().trim_end_matches('.'))
            {
                if seen.insert(pattern.clone()) {
                    counts.entry(pattern).or_insert((0, bonus)).0 += 1;
                }
            }
        }
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_cached_key(|(pattern, (count, bonus))| {
        (*bonus == 0.0, Reverse(*count), pattern.clone())
    });
    ranked.truncate(MAX_PATTERNS);
    ranked.sort_by_key(|(pattern, _)| {
        (pattern.starts_with('^'), pattern.starts_with(r"\b["), pattern.len())
    });
    ranked.into_iter().map(|(pattern, (_, bonus))| (pattern, bonus)).collect()
}

/// The patterns that would find `token`, which follows the text `before`.
fn suggest(before: &str, token: &str) -> Vec<Suggestion> {
    let unquoted = before.trim_end_matches([' ', '"', '\'', '=', ':', '#']);
    let joint = &before[unquoted.len()..];
    let key =
        &unquoted[unquoted.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '_').len()..];
    let is_keyed = !key.is_empty() && joint.contains(['=', ':']);
    let has_digit = token.contains(|c: char| c.is_ascii_digit());
    if is_time_key(key) || is_time(token) {
        return Vec::new();
    }
    let mut all = Vec::new();
    if is_keyed && (has_digit || bonus(key) > 0.0) {
        all.push((keyed(key), bonus(key)));
    }
    if !has_digit {
        return all;
    }
    if !key.is_empty() && !is_keyed && !joint.is_empty() {
        all.push((format!(r"(?i)\b{key} #?([\w-]*\d[\w-]*)"), bonus(key)));
    }
    let rest = token.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let prefix = &token[..token.len() - rest.len()];
    match rest.as_bytes() {
        _ if prefix.is_empty() => {}
        [joint @ (b'-' | b'_'), ..] => {
            all.push((format!(r"\b{prefix}{}[\w-]*\d[\w-]*", char::from(*joint)), bonus(prefix)))
        }
        digits if digits.iter().all(u8::is_ascii_digit) => {
            all.push((format!(r"\b{prefix}\d+\b"), bonus(prefix)))
        }
        _ => {}
    }
    if joint == ":" && unquoted.ends_with(|c: char| c.is_ascii_digit()) && unquoted.contains('.') {
        all.push((SOCKET.into(), ID_BONUS));
    }
    all.extend(by_spelling(token, before.ends_with('[')));
    let column = before.split([' ', '\t', '|']).filter(|field| !field.is_empty()).count();
    if column < MAX_COLUMN && (before.is_empty() || before.ends_with([' ', '\t', '|'])) {
        all.push((format!(r"^(?:[^\s|]+[\s|]+){{{column}}}([\w.-]*\d[\w.-]*)"), 0.0));
    }
    all
}

fn by_spelling(token: &str, is_bracketed: bool) -> Option<Suggestion> {
    const UUID_LENGTH: usize = 36;
    const MIN_LENGTH: usize = 5;
    let is_made_of =
        |others: &str| token.chars().all(|c| c.is_ascii_hexdigit() || others.contains(c));
    match token.len() {
        _ if is_bracketed && token.bytes().all(|byte| byte.is_ascii_digit()) => {
            Some((PROCESS.into(), ID_BONUS))
        }
        UUID_LENGTH if is_made_of("-") => Some((UUID.into(), ID_BONUS)),
        _ if token.parse::<std::net::Ipv4Addr>().is_ok() => Some((ADDRESS.into(), 0.0)),
        _ if is_bracketed => Some((BRACKETED.into(), 0.0)),
        length @ MIN_LENGTH.. if is_made_of("") => {
            Some((format!(r"\b[0-9a-fA-F]{{{length}}}\b"), 0.0))
        }
        _ => None,
    }
}

/// Whether a value is a second timestamp, which groups the lines of a moment.
fn is_time(token: &str) -> bool {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)(?:19|20)\d\d[-.]\d\d[-.]\d\d").expect("the pattern is valid")
    });
    DATE.is_match(token) || stamp::find(token).is_some()
}

/// What the `name` of a key or a prefix is worth.
fn bonus(name: &str) -> f64 {
    let name = name.to_lowercase();
    let stem = name.strip_suffix("id").unwrap_or(&name).trim_end_matches('_');
    let last_word = stem.rsplit('_').next().unwrap_or(stem);
    if CASE_NAMES.contains(&last_word) || CASE_NAMES.contains(&name.as_str()) {
        CASE_BONUS
    } else if name.ends_with("id") {
        ID_BONUS
    } else {
        0.0
    }
}

/// The lines that one id has so far.
struct Group {
    first_line: usize,
    last_line: usize,
    last_template: Option<u32>,
    saved_bits: f64,
}

impl Trial {
    /// `None` if too few lines have the id, or all have the same.
    fn new((pattern, bonus): Suggestion, lines: &[(&str, u32)]) -> Option<Self> {
        let mut finder = CasePattern::new(&pattern).ok()?;

        let found: Vec<_> = lines
            .iter()
            .enumerate()
            .filter_map(|(at, &(line, template))| Some((at, finder.find(line)?, template)))
            .collect();
        let line_count = found.len() as f64;
        let mut frequencies = FxHashMap::<u32, f64>::default();
        for &(.., template) in &found {
            *frequencies.entry(template).or_default() += 1.0 / line_count;
        }
        let mut cases = FxHashMap::<&str, Group>::default();
        let mut bigrams = FxHashMap::<_, f64>::default();
        let mut contexts = FxHashMap::<_, f64>::default();

        let mut plain_bits = 0.0;
        for (at, id, template) in found {
            let new = Group { first_line: at, last_line: at, last_template: None, saved_bits: 0.0 };
            let case = cases.entry(id).or_insert(new);
            let together = bigrams.entry((case.last_template, template)).or_default();
            let context = contexts.entry(case.last_template).or_default();
            // Each line is predicted from the earlier ones alone, so nothing is saved by memorising.
            let frequency = frequencies[&template];
            case.saved_bits += ((*together + frequency) / (*context + 1.0) / frequency).log2();
            case.last_template = Some(template);
            case.last_line = at;
            *together += 1.0;
            *context += 1.0;

            plain_bits -= frequency.log2();
        }
        let all = lines.len() as f64;
        let weight =
            |case: &Group| 1.0 - LONGEVITY_COST * (case.last_line - case.first_line) as f64 / all;
        let saved_bits: f64 = cases.values().map(|case| weight(case) * case.saved_bits).sum();
        let is_named = bonus == CASE_BONUS;
        let is_widespread = line_count >= WIDE_COVERAGE * all;
        let is_telling = cases.len() >= MIN_CASES && saved_bits > MIN_SAVING * plain_bits;
        let signs = [is_named, is_widespread, is_telling];
        let sign_count = signs.into_iter().filter(|&is_shown| is_shown).count();
        (cases.len() > 1 && line_count >= MIN_COVERAGE * all).then(|| Self {
            pattern,
            score: (saved_bits + bonus * line_count) / all,
            case_count: cases.len(),
            is_plausible: sign_count >= MIN_SIGNS,
        })
    }
}
