//! Decides whether an id in several files is one case, and joins its pieces if so.
//!
//! Rotated or overlapping exports cut cases apart, while unrelated files may each number their cases
//! from 1. So each later piece is judged: does it continue the piece before, or start afresh? The
//! pieces are joined or kept apart only if most agree. The constants are rules of thumb.

use rustc_hash::{FxHashMap, FxHashSet};

use super::events::{Time, Timed};
use super::time::Scale;
use crate::error::message;
use crate::read::{Cases, Repeats};
use crate::{Result, Setting};

/// Pieces are joined if this share of the later ones continue, and few start afresh.
const CONTINUING_SHARE: f64 = 2.0 / 3.0;
const FEW: f64 = 0.1;
/// An activity starts cases unless later pieces start with it this many times as often as first ones.
const START_RATIO: f64 = 4.0;
/// A gap in time is usual up to this many times that quantile of the gaps within pieces. Files are
/// more likely to be cut in a long gap than in a short one.
const GAP_FACTOR: f64 = 2.0;
const GAP_QUANTILE: f64 = 0.95;
/// Smaller numbers than this count steps or the time since a start, and so recur in unrelated files.
const MIN_CALENDAR_NUMBER: i64 = 1_000_000;

/// A case, with its events in order.
pub(super) struct Case {
    /// Its first piece in the input.
    pub piece: u32,
    pub label: Option<u32>,
    pub events: Vec<u32>,
}

/// The cases that the sorted `pieces` make, in order of first appearance.
pub(super) fn join(
    timed: Timed<'_>,
    pieces: Vec<Vec<u32>>,
    given: Option<Cases>,
    repeats: Option<Repeats>,
) -> Result<Vec<Case>> {
    let log = timed.log;
    let may_join = log.files.len() > 1 && given != Some(Cases::Separate);
    let groups = if may_join { groups(timed, &pieces) } else { Vec::new() };
    let junctions: Vec<Junction> = groups
        .iter()
        .flat_map(|group| group.windows(2))
        .map(|pair| Junction::new(timed, &pieces, pair[0], pair[1]))
        .collect();
    let joins =
        !junctions.is_empty() && (given.is_some() || are_continued(timed, &pieces, &junctions)?);

    let case =
        |(piece, events)| Some(Case { piece, label: log.pieces[piece as usize].label, events });
    let mut cases: Vec<Option<Case>> = (0..).zip(pieces).map(case).collect();
    if joins {
        // Where files merely meet within one day, twins are rare. Where they overlap, they are the rule.
        let meeting_count = junctions.iter().filter(|junction| junction.shares_time).count();
        let twin_count = junctions.iter().filter(|junction| junction.has_twins).count();
        let overlap =
            repeats.map_or(2 * twin_count >= meeting_count, |given| given == Repeats::Drop);
        for group in &groups {
            let parts = group.iter().filter_map(|&piece| cases[piece as usize].take()).collect();
            let whole = join_case(timed, parts, overlap)?;
            let first = whole.piece as usize;
            cases[first] = Some(whole);
        }
    }
    Ok(cases.into_iter().flatten().collect())
}

/// The pieces of each id that several files have, the earliest first. Files with different labels
/// share no case, and neither do those that use an id twice.
fn groups(timed: Timed<'_>, pieces: &[Vec<u32>]) -> Vec<Vec<u32>> {
    let log = timed.log;
    let mut by_id = FxHashMap::<_, Vec<u32>>::default();
    let mut spans: Vec<Option<(Time, Time)>> = vec![None; log.files.len()];
    for (index, (piece, events)) in log.pieces.iter().zip(pieces).enumerate() {
        let (Some(id), Some(&first), Some(&last)) = (piece.id, events.first(), events.last())
        else {
            continue;
        };
        by_id.entry((id, &log.files[piece.file].label)).or_default().push(index as u32);
        if piece.scale != Scale::Missing {
            let (first, last) = (timed.time(first), timed.time(last));
            let span = spans[piece.file].get_or_insert((first, last));
            *span = (span.0.min(first), span.1.max(last));
        }
    }
    let file = |&piece: &u32| log.pieces[piece as usize].file;
    let mut groups: Vec<Vec<u32>> = by_id.into_values().collect();
    groups.retain(|group| group.len() > 1 && group.iter().map(file).is_sorted_by(|a, b| a < b));
    groups.sort_unstable();
    for group in &mut groups {
        group.sort_by_key(|piece| (timed.time(pieces[*piece as usize][0]), spans[file(piece)]));
    }
    groups
}

/// Where one piece of an id meets the next.
struct Junction {
    earlier: u32,
    later: u32,
    /// Whether the times of the two can be compared.
    is_timed: bool,
    /// Whether some time is in both, and whether some event is.
    shares_time: bool,
    has_twins: bool,
    /// Whether the two say the same of the time that both cover.
    agrees: bool,
}

impl Junction {
    fn new(timed: Timed<'_>, pieces: &[Vec<u32>], earlier: u32, later: u32) -> Self {
        let scales = [earlier, later].map(|piece| timed.log.pieces[piece as usize].scale);
        let is_timed = scales[0] == scales[1] && scales[0] != Scale::Missing;
        let [a, b] = [earlier, later].map(|piece| pieces[piece as usize].as_slice());
        let span = |events: &[u32]| (timed.time(events[0]), timed.time(events[events.len() - 1]));
        let common = span(b).0..=span(a).1.min(span(b).1);
        let within = |events: &[u32]| -> FxHashSet<(Time, u32)> {
            let identities = events.iter().map(|&event| timed.identity(event));
            identities.filter(|(time, _)| is_timed && common.contains(time)).collect()
        };
        let (in_a, in_b) = (within(a), within(b));
        let times_in_a: FxHashSet<Time> = in_a.iter().map(|&(time, _)| time).collect();
        // An export may be cut among the events of its first or last time, and nowhere else.
        let misses = |own: &FxHashSet<_>, other: &FxHashSet<(Time, u32)>, (first, last)| {
            other.difference(own).any(|&(time, _)| first < time && time < last)
        };
        Self {
            earlier,
            later,
            is_timed,
            shares_time: in_b.iter().any(|(time, _)| times_in_a.contains(time)),
            has_twins: !in_a.is_disjoint(&in_b),
            agrees: (in_a.is_subset(&in_b) || in_b.is_subset(&in_a))
                && !misses(&in_a, &in_b, span(a))
                && !misses(&in_b, &in_a, span(b)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Continues,
    StartsAfresh,
    Unclear,
}

/// Whether the later pieces continue the earlier ones. Fails if that is unclear.
fn are_continued(timed: Timed<'_>, pieces: &[Vec<u32>], junctions: &[Junction]) -> Result<bool> {
    let habits = Habits::new(timed, pieces, junctions);
    let verdicts: Vec<Verdict> = junctions.iter().map(|junction| habits.judge(junction)).collect();
    let share = |wanted| {
        verdicts.iter().filter(|&&verdict| verdict == wanted).count() as f64 / verdicts.len() as f64
    };
    if share(Verdict::Continues) >= CONTINUING_SHARE && share(Verdict::StartsAfresh) <= FEW {
        return Ok(true);
    }
    if share(Verdict::StartsAfresh) >= 1.0 - FEW {
        return Ok(false);
    }
    let Junction { earlier, later, .. } = junctions[0];
    let log = timed.log;
    Err(log.place(later).error(message![
        format!("{} is also at {}; give ", log.case_name(later), log.place(earlier)),
        Setting::Cases.to(Cases::Join),
        " if the files are parts of one log, or else ",
        Setting::Cases.to(Cases::Separate),
    ]))
}

/// What cases are like, as the insides of the pieces show it.
struct Habits<'a> {
    timed: Timed<'a>,
    pieces: &'a [Vec<u32>],
    /// The share of the first pieces, and of the later ones, that start with each kind of event.
    start_shares: FxHashMap<u32, [f64; 2]>,
    bigrams: FxHashSet<(u32, u32)>,
    max_usual_gap: f64,
}

impl<'a> Habits<'a> {
    fn new(timed: Timed<'a>, pieces: &'a [Vec<u32>], junctions: &[Junction]) -> Self {
        let later: FxHashSet<u32> = junctions.iter().map(|junction| junction.later).collect();
        let totals = [pieces.len() - later.len(), later.len()];
        let mut start_shares = FxHashMap::<u32, [f64; 2]>::default();
        let mut bigrams = FxHashSet::default();
        let mut gaps = Vec::new();
        for (piece, events) in (0..).zip(pieces) {
            if let Some(&first) = events.first() {
                let which = usize::from(later.contains(&piece));
                start_shares.entry(timed.kind(first)).or_default()[which] +=
                    1.0 / totals[which] as f64;
            }
            for pair in events.windows(2) {
                bigrams.insert((timed.kind(pair[0]), timed.kind(pair[1])));
                gaps.push(timed.moment(pair[1]).as_f64() - timed.moment(pair[0]).as_f64());
            }
        }
        let at = (GAP_QUANTILE * gaps.len() as f64) as usize;
        let gap =
            if gaps.is_empty() { 0.0 } else { *gaps.select_nth_unstable_by(at, f64::total_cmp).1 };
        Self { timed, pieces, start_shares, bigrams, max_usual_gap: GAP_FACTOR * gap }
    }

    fn judge(&self, junction: &Junction) -> Verdict {
        let timed = self.timed;
        let [a, b] = [junction.earlier, junction.later].map(|piece| piece as usize);
        let (earlier, first) = (&self.pieces[a], self.pieces[b][0]);
        let (piece_a, piece_b) = (&timed.log.pieces[a], &timed.log.pieces[b]);
        if piece_a.label.zip(piece_b.label).is_some_and(|(a, b)| a != b) {
            return Verdict::StartsAfresh;
        }
        let starts_together = timed.identity(earlier[0]) == timed.identity(first);
        let is_relative =
            piece_b.scale == Scale::Number && timed.moment(first).seconds < MIN_CALENDAR_NUMBER;
        if junction.is_timed && starts_together && (is_relative || !junction.agrees) {
            return Verdict::StartsAfresh;
        }
        if junction.has_twins && junction.agrees {
            return Verdict::Continues;
        }

        let before_count = earlier.partition_point(|&event| timed.time(event) <= timed.time(first));
        let previous = earlier[before_count.saturating_sub(1)];
        let [of_first, of_later] = self.start_shares[&timed.kind(first)];
        let starts_like_case = of_later < START_RATIO * of_first;
        let is_known_step = self.bigrams.contains(&(timed.kind(previous), timed.kind(first)));
        let gap = timed.moment(first).as_f64() - timed.moment(previous).as_f64();
        let is_soon = junction.is_timed && gap <= self.max_usual_gap;
        let follows_end = before_count == earlier.len();
        if starts_like_case {
            // A case may also come round to its first step again, but then it does so soon. That counts
            // as continuing only if the other two signs agree, and as a doubt if one does.
            return match (is_soon, is_known_step, follows_end) {
                (true, true, true) => Verdict::Continues,
                (true, true, false) | (true, false, true) => Verdict::Unclear,
                (true, false, false) | (false, ..) => Verdict::StartsAfresh,
            };
        }
        // Another process would start otherwise too, so one more sign is needed. Without times,
        // nothing shows which file comes first.
        if junction.is_timed && (is_known_step || is_soon) {
            Verdict::Continues
        } else {
            Verdict::Unclear
        }
    }
}

/// One case from its `parts`, the earliest first. If the files `overlap`, an event counts as often as
/// the part with the most of it has it.
fn join_case(timed: Timed<'_>, parts: Vec<Case>, overlap: bool) -> Result<Case> {
    let log = timed.log;
    let first = parts[0].piece;
    let scale = log.pieces[first as usize].scale;
    let mut whole = Case { piece: first, label: None, events: Vec::new() };
    let mut kept_counts = FxHashMap::<_, usize>::default();
    for part in parts {
        let place = log.place(part.piece);
        let part_scale = log.pieces[part.piece as usize].scale;
        if part_scale != scale {
            return Err(log.mixed_scales(place, part_scale, first));
        }
        if let Some(label) = part.label
            && whole.label.replace(label).is_some_and(|earlier| earlier != label)
        {
            return Err(log.second_label(place, first, label));
        }
        whole.piece = whole.piece.min(part.piece);
        if !overlap || scale == Scale::Missing {
            whole.events.extend(part.events);
            continue;
        }
        let mut counts = FxHashMap::<_, usize>::default();
        for event in part.events {
            let count = counts.entry(timed.identity(event)).or_default();
            let kept_count = kept_counts.entry(timed.identity(event)).or_default();
            *count += 1;
            if count > kept_count {
                *kept_count = *count;
                whole.events.push(event);
            }
        }
    }
    timed.sort(&mut whole.events);
    Ok(whole)
}
