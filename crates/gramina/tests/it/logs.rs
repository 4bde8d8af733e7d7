//! Event logs that are cut into files, reversed, copied, or have lifecycles.

use gramina::read::{Input, ReadOptions};
use gramina::{Result, Rng, Split};
use rand::RngExt;
use serde_json::json;

use crate::layouts::xes;
use crate::tables::{fails, given, read, read_with};

const HOURS_PER_DAY: u32 = 24;

/// A case, an activity and an hour.
type Event = (u32, &'static str, u32);

/// The events of 60 orders in order of time, from the hour `start` on.
fn orders(seed: u64, start: u32) -> Vec<Event> {
    let mut rng: Rng = gramina::Control::default().with_seed(seed).rng(0);
    let mut events = Vec::new();
    for case in 0..60 {
        let mut steps = vec!["order"];
        steps.extend(std::iter::repeat_n("pick", rng.random_range(1..3)));
        steps.extend(if rng.random_bool(0.3) {
            vec!["cancel"]
        } else {
            vec!["pack", "ship", "pay"]
        });
        let mut hour = start + rng.random_range(0..100);
        for step in steps {
            events.push((case, step, hour));
            hour += rng.random_range(1..14);
        }
    }
    events.sort_by_key(|&(.., hour)| hour);
    events
}

fn table(events: &[Event], with_hours: bool) -> String {
    let row = |&(case, step, hour): &Event| {
        let clock =
            if with_hours { format!(" {}:00", hour % HOURS_PER_DAY) } else { String::new() };
        format!("{case},{step},2024-03-{:02}{clock}\n", 1 + hour / HOURS_PER_DAY)
    };
    format!("case,activity,time\n{}", events.iter().map(row).collect::<String>())
}

/// The sorted cases of the `files`.
fn cases(files: &[String], options: &ReadOptions) -> Result<Vec<String>> {
    let add = |input: Input<'static>, (at, text): (usize, &String)| {
        input.reader(&format!("{at}.csv"), std::io::Cursor::new(text.clone()))
    };
    let mut cases = Vec::new();
    files.iter().enumerate().fold(Input::new(options), add).read(|record| {
        let symbols: Vec<_> = record.text.symbols(Split::Words).collect();
        cases.push(format!("{}: {}", record.id.unwrap(), symbols.join(" ")));
        Ok(())
    })?;
    cases.sort();
    Ok(cases)
}

#[track_caller]
fn guessed(files: &[String]) -> Vec<String> {
    cases(files, &ReadOptions::default()).unwrap()
}

/// A file for each day, which also has the next so many days.
fn days(events: &[Event], overlap: u32) -> Vec<Vec<Event>> {
    let within = |day: u32| {
        move |&(.., hour): &Event| (day..=day + overlap).contains(&(hour / HOURS_PER_DAY))
    };
    (0..8).map(|day| events.iter().copied().filter(within(day)).collect()).collect()
}

#[test]
fn a_log_gives_the_same_cases_however_it_is_cut_ordered_or_copied() {
    for (seed, with_hours) in (0..6).zip([true, false].into_iter().cycle()) {
        let events = orders(seed, 0);
        let whole = guessed(&[table(&events, with_hours)]);
        let reversed = |events: &Vec<Event>| events.iter().rev().copied().collect::<Vec<_>>();
        let mut sorted_down = events.clone();
        sorted_down.sort_by_key(|&(.., hour)| {
            std::cmp::Reverse(hour / if with_hours { 1 } else { HOURS_PER_DAY })
        });
        let layouts = [
            ("daily", days(&events, 0)),
            ("daily, the last first", days(&events, 0).into_iter().rev().collect()),
            ("daily and reversed", days(&events, 0).iter().map(reversed).collect()),
            ("overlapping", days(&events, 1)),
            ("overlapping and reversed", days(&events, 1).iter().map(reversed).collect()),
            ("every 50 rows", events.chunks(50).map(<[Event]>::to_vec).collect()),
            ("twice", vec![events.clone(), events.clone()]),
            ("reversed", vec![reversed(&events)]),
            ("sorted down", vec![sorted_down]),
            ("end to end", vec![[&events[..], &events].concat()]),
            ("each row thrice", vec![events.iter().flat_map(|&event| [event; 3]).collect()]),
        ];
        for (name, files) in layouts {
            let files: Vec<_> = files.iter().map(|events| table(events, with_hours)).collect();
            assert_eq!(guessed(&files), whole, "{name}, seed {seed}");
        }
    }
}

#[test]
fn overlapping_exports_in_one_file_count_once() {
    let events = orders(1, 0);
    assert_eq!(
        guessed(&[table(&days(&events, 1).concat(), true)]),
        guessed(&[table(&events, true)])
    );
    let kept =
        cases(&[table(&[&events[..], &events].concat(), true)], &given(json!({"repeats": "keep"})));
    assert!(kept.unwrap()[0].starts_with("0: order order"));
}

#[test]
fn an_overlap_leaves_true_repeats_alone() {
    let events = orders(1, 0);
    let overlapping = [&events[..200], &events[100..]].concat();
    let whole = guessed(&[table(&events, false)]);
    assert!(whole.iter().any(|case| case.contains("pick pick")));
    assert_eq!(guessed(&[table(&[&events[..], &events[..1]].concat(), false)]), whole);
    assert_eq!(guessed(&[table(&overlapping, true)]), guessed(&[table(&events, true)]));
}

#[test]
fn equal_times_that_are_as_regular_either_way_are_asked_about() {
    let case = |id| format!("{id},d,3\n{id},c,2\n{id},b,2\n{id},a,1\n");
    fails(
        "x.csv",
        &format!("case,activity,time\n{}", (0..9).map(case).collect::<String>()),
        &["`rows: newest-first`"],
    );
}

#[test]
fn a_copied_log_without_times_is_asked_about() {
    let rows: String =
        orders(1, 0).iter().map(|(case, step, _)| format!("{case},{step}\n")).collect();
    let doubled = [format!("case,activity\n{rows}{rows}")];
    fails("x.csv", &doubled[0], &["2 times", "`repeats: drop`"]);
    let dropped = cases(&doubled, &given(json!({"repeats": "drop"})));
    assert_eq!(dropped.unwrap(), guessed(&[format!("case,activity\n{rows}")]));
}

#[test]
fn unrelated_files_that_reuse_ids_are_not_joined() {
    for (start, with_hours) in [(0, true), (0, false), (120, true), (400, false)] {
        let files = [table(&orders(1, 0), with_hours), table(&orders(2, start), with_hours)];
        let mut apart = [guessed(&files[..1]), guessed(&files[1..])].concat();
        apart.sort();
        match cases(&files, &ReadOptions::default()) {
            Ok(found) => assert_eq!(found, apart, "{start}"),
            Err(error) => {
                assert!(start < 400 && error.to_string().contains("`cases: separate`"), "{error}")
            }
        }
        assert_eq!(cases(&files, &given(json!({"cases": "separate"}))).unwrap(), apart);
    }
}

#[test]
fn files_without_times_are_joined_only_on_request() {
    let files = ["case,activity\n1,a\n1,b\n".into(), "case,activity\n1,c\n".into()];
    let message = cases(&files, &ReadOptions::default()).unwrap_err().to_string();
    assert!(message.contains("0.csv, line 2") && message.contains("`cases: join`"), "{message}");
    assert_eq!(cases(&files, &given(json!({"cases": "join"}))).unwrap(), ["1: a b c"]);
}

#[test]
fn a_short_file_whose_times_only_fall_is_asked_about_if_that_matters() {
    let log = "case,activity,time\n2,b,9\n2,a,9\n1,b,5\n1,a,5\n";
    fails("x.csv", log, &["`rows: newest-first`"]);
    assert_eq!(
        read_with("x.csv", log, &given(json!({"rows": "newest-first"}))).unwrap()[0],
        "2 ×1: a|b"
    );
}

#[test]
fn the_phases_of_an_activity_are_different_symbols() {
    let steps =
        [("Pack", "START"), ("Pack", "complete"), ("Ship", "complete"), ("Wait", "schedule")];
    let events =
        steps.map(|(name, phase)| [("concept:name", name), ("lifecycle:transition", phase)]);
    let rows: String = steps.iter().map(|(name, phase)| format!("1,{name},{phase}\n")).collect();
    let logs = [
        xes("", &events.each_ref().map(|event| &event[..])),
        format!("case,concept:name,lifecycle:transition\n{rows}"),
    ];
    let readings = [
        (json!({}), "Pack+start|Pack+complete|Ship|Wait"),
        (json!({"lifecycle": "complete"}), "Pack|Ship"),
        (json!({"lifecycle": "ignore"}), "Pack|Pack|Ship|Wait"),
        (json!({"columns": {"symbol": "concept:name"}}), "Pack|Pack|Ship|Wait"),
    ];
    for log in logs {
        for (reading, symbols) in &readings {
            let rows = read_with("input", log.as_str(), &given(reading.clone())).unwrap();
            assert_eq!(rows, [format!("1 ×1: {symbols}")]);
        }
    }
    assert_eq!(read("x.csv", "case,activity,lifecycle\n1,a,complete\n1,b,\n"), ["1 ×1: a|b"]);
}
