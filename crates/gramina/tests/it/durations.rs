//! Time in a model: slow steps, cases that are cut off, repairs, following and changes.

use std::io::Cursor;
use std::time::Duration;

use gramina::apply::{Behaviour, Detector, Deviation, Finding, Forecaster, Monitor, Trend};
use gramina::learn::{Learner, PdfaLearner};
use gramina::model::Reason;
use gramina::read::{Arrival, Input, ReadOptions};
use gramina::{Control, Model, Place, Record, SampleBuilder, Text};
use rand::RngExt;

/// Each event of a case, with the seconds since the one before.
type Steps = Vec<(&'static str, f64)>;

const FIRST_SECOND: f64 = 1.8e9;

/// A raw log in which a case starts every second, cut at both ends. `change` may alter each case.
fn log(count: usize, seed: u64, change: impl Fn(usize, &mut Steps)) -> String {
    let rng = &mut Control::default().with_seed(seed).rng(0);
    let mut lines = Vec::new();
    for case in 0..count {
        let route = if rng.random_bool(0.7) { ("cached", 1.0) } else { ("loaded", 4.0) };
        let mut steps =
            vec![("opened", 0.0), route, ("priced", 2.0), ("charged", 10.0), ("closed", 1.0)];
        for (_, seconds) in &mut steps {
            *seconds *= rng.random_range(0.7..1.3);
        }
        change(case, &mut steps);
        let mut time = case as f64;
        for (step, seconds) in steps {
            time += seconds;
            lines.push((
                time,
                format!("{:.3} INFO req-{case} The order was {step}\n", FIRST_SECOND + time),
            ));
        }
    }
    lines.sort_by(|a, b| a.0.total_cmp(&b.0));
    lines
        .into_iter()
        .filter(|(time, _)| (20.0..count as f64).contains(time))
        .map(|(_, line)| line)
        .collect()
}

fn input(options: ReadOptions, text: &str) -> Input<'static> {
    Input::new(&options).reader("app.log", Cursor::new(text.to_owned()))
}

fn learn(text: &str) -> Model {
    let mut builder = SampleBuilder::new(None);
    let summary = input(ReadOptions::default(), text).read(|record| builder.add(record)).unwrap();
    let sample = builder.with_reading(summary.reading).finish().unwrap();
    let model = PdfaLearner::default().fit(&sample).unwrap();
    Model::from_json(model.to_json()).unwrap()
}

fn normal_model() -> Model {
    learn(&log(2_000, 1, |_, _| {}))
}

fn symbol(step: &str) -> String {
    format!("The order was {step}")
}

fn detect<'a>(model: &'a Model, text: &str) -> Vec<Finding<'a>> {
    let detector = Detector::new(model, None).unwrap();
    let mut findings = Vec::new();
    let options = ReadOptions { queries: true, keeps_lines: true, ..ReadOptions::default() };
    let read = input(options.for_model(model), text).read(|record| {
        findings.push(detector.examine(record));
        Ok(())
    });
    read.unwrap();
    findings.retain(|finding| finding.score.anomalous);
    findings
}

fn follow<'a>(model: &'a Model, text: &str) -> Vec<Finding<'a>> {
    let monitor = Monitor::new(Detector::new(model, None).unwrap(), None).unwrap();
    let mut findings = Vec::new();
    let followed =
        monitor.follow(input(ReadOptions::default().for_model(model), text), |finding| {
            findings.push(finding);
            Ok(())
        });
    followed.unwrap();
    findings
}

#[test]
fn cases_that_the_log_cuts_off_are_neither_learned_nor_flagged() {
    let model = normal_model();
    assert!((20..40).contains(&model.training.cut_off), "{}", model.training.cut_off);
    assert_eq!(model.automaton.transitions(), 6);
    let later = log(300, 2, |_, _| {});
    assert_eq!(detect(&model, &later), []);
    assert_eq!(follow(&model, &later), []);

    let (before, after) = later.split_at(later[..5_000].rfind('\n').unwrap() + 1);
    let with_wrong_time = format!("{before}1900000000.000 INFO The order was opened\n{after}");
    assert_eq!(follow(&model, &with_wrong_time), []);
}

#[test]
fn faults_are_found_in_a_file_and_as_they_come() {
    let model = normal_model();
    let later = log(300, 2, |case, steps| match case {
        50 => steps[3].0 = "opened",
        100 => steps[2].1 *= 10.0,
        150 => steps.truncate(3),
        200 => steps[2].0 = "exploded",
        _ => {}
    });
    let brief = |finding: &Finding<'_>| {
        (finding.id.clone().unwrap(), finding.score.position, finding.score.reason)
    };
    let found = detect(&model, &later);
    let places: Vec<_> = found.iter().map(brief).map(|(id, position, _)| (id, position)).collect();
    assert_eq!(
        places,
        [("req-50".into(), 3), ("req-100".into(), 2), ("req-150".into(), 3), ("req-200".into(), 2)]
    );
    assert_eq!([found[1].score.reason, found[3].score.reason], [Reason::SlowStep, Reason::NewLine]);
    assert!(
        found[3]
            .lines
            .iter()
            .any(|line| later.lines().nth(line.number as usize - 1) == Some(&line.text)
                && line.text.ends_with("exploded"))
    );

    let reasons: Vec<_> = follow(&model, &later).iter().map(brief).collect();
    let expected = [
        (50, 3, Reason::UnlikelyEvent),
        (100, 2, Reason::Stalled),
        (150, 3, Reason::Stalled),
        (200, 2, Reason::NewLine),
    ];
    assert_eq!(
        reasons,
        expected.map(|(case, position, reason)| (format!("req-{case}"), position, reason))
    );
}

#[test]
fn a_case_stalls_while_no_line_comes() {
    let model = normal_model();
    for (timeout, early, late) in [(None, 4, 60), (Some(Duration::from_secs(100)), 99, 101)] {
        let mut monitor = Monitor::new(Detector::new(&model, None).unwrap(), timeout).unwrap();
        let place = Place { file: "pipe", line: 1 };
        monitor.observe(Arrival {
            place,
            case: Some("7"),
            symbol: &symbol("opened"),
            is_new_line: false,
            seconds: Some(0.0),
            line: None,
        });
        monitor.wait(Duration::from_secs(early));
        assert_eq!(monitor.totals().open, 1);
        monitor.wait(Duration::from_secs(late));
        assert_eq!(
            monitor.findings().map(|finding| finding.score.reason).collect::<Vec<_>>(),
            [Reason::Stalled]
        );
    }
}

#[test]
fn a_followed_case_keeps_the_name_of_each_unknown_event() {
    let model = normal_model();
    let mut monitor = Monitor::new(Detector::new(&model, None).unwrap(), None).unwrap();
    let opened = symbol("opened");
    for (name, is_new_line) in [(opened.as_str(), false), ("disk full", true), ("hung up", true)] {
        monitor.observe(Arrival {
            place: Place { file: "pipe", line: 1 },
            case: Some("7"),
            symbol: name,
            is_new_line,
            seconds: Some(0.0),
            line: None,
        });
    }
    let last = monitor.findings().last().unwrap();
    let edits: Vec<_> = last.repair.iter().map(|edit| (edit.position, &*edit.symbol)).collect();
    assert_eq!(edits, [(1, "disk full"), (2, "hung up")]);
}

#[test]
fn a_repair_undoes_every_deviation() {
    use Deviation::{Extra, Skipped, Swapped};
    let model = normal_model();
    let detector = Detector::new(&model, None).unwrap();
    for (steps, expected) in [
        ("opened cached charged closed", vec![(Skipped, 2, "priced")]),
        ("opened cached closed priced charged closed", vec![(Extra, 2, "closed")]),
        ("opened cached charged priced closed", vec![(Swapped, 2, "charged")]),
        (
            "loaded priced closed charged exploded",
            vec![(Skipped, 0, "opened"), (Swapped, 2, "closed"), (Extra, 4, "exploded")],
        ),
    ] {
        let symbols: Vec<String> = steps.split(' ').map(symbol).collect();
        let names: Vec<&str> = symbols.iter().map(String::as_str).collect();
        let finding =
            detector.examine(Record::new(Place { file: "", line: 1 }, Text::List(&names)));
        let repair: Vec<_> = finding
            .repair
            .into_iter()
            .map(|edit| (edit.deviation, edit.position, edit.symbol))
            .collect();
        assert_eq!(
            repair,
            expected
                .into_iter()
                .map(|(deviation, at, step)| (deviation, at, symbol(step)))
                .collect::<Vec<_>>()
        );
    }
}

#[test]
fn bottlenecks_and_the_time_left_are_those_of_the_process() {
    let model = normal_model();
    let worst = &model.bottlenecks()[0];
    assert_eq!([worst.after, worst.symbol], [symbol("priced"), symbol("charged")]);
    assert!(
        (worst.durations.median() - 10.0).abs() < 0.3 && (worst.share - 10.0 / 14.9).abs() < 0.02
    );

    let string = ["opened", "cached", "priced", "charged", "closed"]
        .map(|step| model.alphabet.symbol(&symbol(step)));
    let forecaster = Forecaster::new(&model).unwrap();
    let left = forecaster.remaining(&string[..2]);
    assert!((left.seconds - 13.0).abs() < 0.4 && left.low < 11.0 && left.high > 15.0, "{left:?}");
    assert_eq!(forecaster.remaining(&string).high, 0.0);
}

#[test]
fn a_model_keeps_no_value_even_of_a_line_seen_once() {
    let once = "1800000100.000 WARN req-90 Wrong guess swordfish from zebulon\n";
    let json = learn(
        &(log(200, 1, |_, _| {}) + once + &"1800000100.000 INFO Vault opens on sesame\n".repeat(2)),
    )
    .to_json();
    for value in ["swordfish", "zebulon", "sesame", "req-90", "18000"] {
        assert!(!json.contains(value), "{value}");
    }
}

#[test]
fn a_change_in_few_cases_ranks_first_and_chance_gives_none() {
    let old = log(1_000, 1, |_, _| {});
    let changed = |change: fn(&mut Steps)| {
        log(1_000, 2, |case, steps| {
            if case % 20 == 0 {
                change(steps)
            }
        })
    };
    for (new, expected) in [
        (changed(|_| {}), None),
        (
            changed(|steps| steps.insert(3, ("checked", 1.0))),
            Some((Trend::New, "checked", "priced")),
        ),
        (changed(|steps| steps[2].1 *= 5.0), Some((Trend::Slower, "priced", "cached"))),
        (changed(|steps| steps[3].1 /= 5.0), Some((Trend::Faster, "charged", "priced"))),
    ] {
        let texts = [&old, &new];
        let models = texts.map(|text| learn(text));
        for sides in [[None, None], [Some(&models[0]), None], [Some(&models[0]), Some(&models[1])]]
        {
            let sides = Behaviour::sides(sides, |side, other| {
                let options = other
                    .map_or(ReadOptions::default(), |other| other.like(ReadOptions::default()));
                Ok(Behaviour::of_log(input(options, texts[side]), other)?.0)
            });
            let changes = sides.map(|[earlier, later]| earlier.diff(&later));
            let first = changes.unwrap().into_iter().next();
            let example = first.as_ref().and_then(|change| change.example_id.clone());
            assert!(example.is_none_or(|id| id[4..].parse::<usize>().unwrap() % 20 == 0));
            let first = first.map(|change| (change.trend, change.symbol.unwrap(), change.after));
            assert_eq!(
                first,
                expected.map(|(trend, step, after)| (trend, symbol(step), vec![symbol(after)]))
            );
        }
    }
}

#[test]
fn a_crash_and_new_errors_show_without_an_id() {
    let model = normal_model();
    let crashed = log(300, 2, |_, _| {}) + "Segmentation fault\n  in main\nAborted\n";
    for findings in [detect(&model, &crashed), follow(&model, &crashed)] {
        let brief: Vec<_> = findings
            .iter()
            .map(|finding| (finding.event.as_deref(), finding.repair.len()))
            .collect();
        assert_eq!(brief, [(Some("Segmentation fault"), 0)]);
    }

    let flooded = log(300, 2, |_, _| {}) + &"1800000300.000 ERROR The pool is empty\n".repeat(20);
    let old = Behaviour::of_model(&model, None).unwrap();
    let (new, _) =
        Behaviour::of_log(input(old.like(ReadOptions::default()), &flooded), Some(&old)).unwrap();
    let changes: Vec<_> =
        old.diff(&new).into_iter().map(|change| (change.trend, change.symbol)).collect();
    assert_eq!(changes, [(Trend::New, Some("ERROR The pool is empty".into()))]);
}

#[test]
fn a_template_that_has_widened_is_no_change() {
    let named = |names: &'static [&str]| {
        let text = log(1_000, 1, |_, _| {});
        let name = |(at, line): (usize, &str)| {
            line.replace("opened", &format!("opened by {}", names[at / 7 % names.len()])) + "\n"
        };
        learn(&text.lines().enumerate().map(name).collect::<String>())
    };
    let models = [named(&["root"]), named(&["ann", "bob", "cy"])];
    assert_ne!(models[0].alphabet, models[1].alphabet);
    let [earlier, later] =
        Behaviour::sides(models.each_ref().map(Some), |_, _| unreachable!()).unwrap();
    assert_eq!(earlier.diff(&later), []);
}
