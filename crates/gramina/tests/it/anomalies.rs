//! Anomaly detection on samples as users have them: copied, dirty and labelled.

use gramina::apply::{Detector, Evaluator};
use gramina::learn::{Learner, Method, Options, OutlierSearch, PdfaLearner};
use gramina::model::Reason;
use gramina::{Control, Model, Place, Record, Rng, Sample, SampleBuilder, Setting, Text};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::common::*;

const PLACE: Place<'_> = Place { file: "test", line: 1 };

fn session(rng: &mut Rng) -> String {
    let mut events = vec!["open"];
    while rng.random_bool(0.7) {
        events.push(["read", "seek read", "lock write unlock"][rng.random_range(0..3)]);
    }
    events.push("close");
    events.join(" ")
}

/// Nearly every one of these is new.
fn clicks(rng: &mut Rng) -> String {
    let length = rng.random_range(4..10);
    (0..length).map(|_| format!("p{} ", rng.random_range(0..30))).collect::<String>().trim().into()
}

fn draw(seed: u64, count: usize, source: fn(&mut Rng) -> String) -> Vec<String> {
    let rng = &mut rng(seed);
    (0..count).map(|_| source(rng)).collect()
}

fn sample(parts: &[&[String]]) -> Sample {
    Sample::unlabelled(&parts.concat()).unwrap()
}

fn labelled(rows: &[(&str, &str, u32)]) -> Sample {
    let mut builder = SampleBuilder::new(None);
    for &(label, text, count) in rows {
        builder
            .add(Record { label: Some(label), count, ..Record::new(PLACE, Text::Plain(text)) })
            .unwrap();
    }
    builder.finish().unwrap()
}

fn share_flagged(model: &Model, strings: &[String]) -> f64 {
    let detector = Detector::new(model, None).unwrap();
    let flagged = strings.iter().filter(|text| detector.score(&model.encode(text)).anomalous);
    flagged.count() as f64 / strings.len() as f64
}

#[test]
fn copies_are_dropped_and_true_repeats_are_not() {
    for seed in 0..50 {
        for source in [session, clicks] {
            let strings = draw(seed, 50 + 20 * seed as usize, source);
            let count = strings.len() as u64;
            assert_eq!(sample(&[&strings]).without_copies().strings(), count);
            assert_eq!(sample(&[&strings[..]; 2]).without_copies().strings(), count);
            assert_eq!(sample(&[&strings[..]; 5]).without_copies().strings(), count);
        }
    }
    let strings = draw(0, 400, clicks);
    assert_eq!(sample(&[&strings, &strings[..200]]).without_copies().strings(), 400);
    let scripted: Vec<String> = (0..36).flat_map(|n| vec![format!("{n:b}"); 50]).collect();
    assert_eq!(sample(&[&scripted, &strings[..6]]).without_copies().strings(), 1_806);
    let by_hand = Sample::unlabelled(&["ab", "ac", "ad", "bcd"].repeat(50)).unwrap();
    assert_eq!(by_hand.without_copies().strings(), 200);
}

#[test]
fn a_sample_exported_twice_gives_the_same_automaton_and_threshold() {
    let strings = draw(1, 300, clicks);
    for method in [Method::Pdfa, Method::Alergia, Method::Markov] {
        let once = learn(&sample(&[&strings]), method);
        let mut twice = learn(&sample(&[&strings, &strings]), method);
        assert_eq!((twice.training.strings, twice.training.copies), (600, 300));
        (twice.training.strings, twice.training.copies) = (300, 0);
        assert!(once.to_json() == twice.to_json(), "{method}");
    }
    let literal = learn_with(&sample(&[&strings, &strings]), unsmoothed(Method::Ppta, None));
    assert_eq!(literal.training.copies, 0);
    assert!(Detector::new(&literal, None).unwrap().false_alarms() > 0.9);
}

#[test]
fn anomalies_in_training_are_set_aside_and_still_found() {
    let dirt = ["open read crash close", "open lock write close", "read close", "open seek"]
        .map(String::from);
    let copies: Vec<String> = dirt.iter().cycle().take(40).cloned().collect();
    let dirty = sample(&[&draw(2, 2_000, session), &copies]);
    let model = PdfaLearner::default().fit(&dirty).unwrap();
    let set_aside = model.set_aside(&dirty).unwrap();
    let spelled: Vec<String> =
        set_aside.iter().map(|(example, _)| model.spell(example.string)).collect();
    assert_eq!(spelled, dirt);
    assert_eq!(share_flagged(&model, &dirt), 1.0);
    assert!(share_flagged(&model, &draw(3, 4_000, session)) < 0.004);
    // A user who knows better can lower the rate.
    let strict = Detector::new(&model, Some(0.0001)).unwrap();
    assert!(!strict.score(&model.encode(&dirt[0])).anomalous);
}

/// Steps in a fixed order, with ever rarer detours, so that the surprises have no gap.
fn process(rng: &mut Rng) -> String {
    let mut events = Vec::new();
    for step in 0..10 {
        events.push(step);
        for back in 1..=step {
            if rng.random_bool(0.05 * 0.4f64.powi(back)) {
                events.push(step - back);
            }
        }
    }
    events.iter().map(|step| format!("s{step}")).collect::<Vec<_>>().join(" ")
}

fn scrambled(rng: &mut Rng) -> String {
    let string = process(rng);
    let mut events: Vec<&str> = string.split(' ').collect();
    events.shuffle(rng);
    events.join(" ")
}

#[test]
fn scrambled_cases_among_rare_variants_do_not_hide_their_like() {
    let dirty = sample(&[&draw(5, 1_500, process), &draw(6, 15, scrambled)]);
    let model = PdfaLearner::default().fit(&dirty).unwrap();
    assert!(share_flagged(&model, &draw(7, 500, scrambled)) > 0.8);
    assert!(share_flagged(&model, &draw(8, 4_000, process)) < 0.005);
}

#[test]
fn one_rare_variant_is_normal() {
    let refunds = vec!["open read refund close".to_owned(); 20];
    let model = PdfaLearner::default().fit(&sample(&[&draw(4, 2_000, session), &refunds])).unwrap();
    assert_eq!(share_flagged(&model, &refunds), 0.0);
}

#[test]
fn no_method_flags_a_common_variant() {
    let variants = ["a b c", "a b b c", "a d c"].map(String::from);
    let strings: Vec<String> =
        [0, 0, 0, 0, 1, 1, 2].repeat(60).into_iter().map(|at| variants[at].clone()).collect();
    let exactly = Options { states: Some(4), iterations: Some(20), ..Options::new(Method::Hmm) };
    let others = [Method::Pdfa, Method::Markov, Method::Hmm, Method::Pnfa, Method::Mixture]
        .map(Options::new);
    for options in others.into_iter().chain([exactly]) {
        let model = learn_with(&sample(&[&strings]), options.clone());
        assert_eq!(share_flagged(&model, &variants), 0.0, "{options:?}");
        assert_eq!(share_flagged(&model, &["c c a".into()]), 1.0, "{options:?}");
    }
}

#[test]
fn a_finding_gives_its_reason() {
    let model = PdfaLearner::default().fit(&sample(&[&draw(5, 3_000, session)])).unwrap();
    let detector = Detector::new(&model, None).unwrap();
    let examine = |text| detector.examine(Record::new(PLACE, Text::Plain(text)));
    let swapped = examine("open read lock unlock write read close");
    assert!(swapped.score.anomalous);
    assert_eq!(
        (swapped.score.reason, swapped.event.as_deref()),
        (Reason::UnlikelyEvent, Some("unlock"))
    );

    let model = PdfaLearner::default().fit(&sample(&[&draw(5, 1_000, clicks)])).unwrap();
    let foreign = Record::new(PLACE, Text::Plain("p1 p2 p3 admin p4 p5 p6"));
    let finding = Detector::new(&model, None).unwrap().examine(foreign);
    assert!(finding.score.anomalous);
    assert_eq!(
        (finding.score.reason, finding.symbol.as_deref()),
        (Reason::RareSymbol, Some("admin"))
    );
}

#[test]
fn outliers_come_in_the_order_of_the_input() {
    let mut strings = draw(6, 1_000, session);
    for (at, odd) in [(900, "open unlock close"), (20, "open crash"), (500, "open crash")] {
        strings[at] = odd.into();
    }
    let mut search = OutlierSearch::new(None);
    for (text, line) in strings.iter().zip(0..) {
        search.add(Record::new(Place { line, ..PLACE }, Text::Plain(text))).unwrap();
    }
    let outliers = search.finish(None, &Control::default()).unwrap();
    let lines: Vec<u64> = outliers.findings(false).map(|finding| finding.line).collect();
    assert_eq!(lines, [20, 500, 900]);
    assert_eq!(outliers.findings(true).count(), 1_000);
}

#[test]
fn the_user_says_which_labels_are_normal() {
    for [normal, odd] in [["0", "1"], ["fine", "broken"], ["false", "true"]] {
        let sample = labelled(&[(normal, "ab", 9), (odd, "ba", 1)]);
        let error = PdfaLearner::default().fit(&sample).unwrap_err();
        assert!(error.settings().any(|setting| setting == Setting::Normal));
        let model =
            learn_with(&sample, Options { normal: vec![normal.into()], ..Options::default() });
        assert_eq!(model.training.strings, 9);
        assert!(probability(&model, "ab") > 10.0 * probability(&model, "ba"));
        assert!(sample.with_normal(&["misspelt"]).is_err());
    }
    assert_eq!(
        learn(&labelled(&[("+", "ab", 2), ("-", "ba", 1)]), Method::Pdfa).training.strings,
        2
    );
    let all_zero = learn_with(&labelled(&[("0", "ab", 3)]), Options::default());
    assert!(probability(&all_zero, "ab") > 0.5);
}

#[test]
fn detection_is_measured_whichever_way_the_labels_are_spelled() {
    let model = PdfaLearner::default().fit(&Sample::unlabelled(&["a b"; 500]).unwrap()).unwrap();
    for [normal, odd] in [["0", "1"], ["1", "0"], ["+", "-"], ["Normal", "attack"]] {
        let mut evaluator = Evaluator::new(&model).unwrap();
        for (label, text, count) in
            [(normal, "a b", 9), (normal, "b a", 1), (odd, "b a", 3), (odd, "a b", 1)]
        {
            evaluator
                .add(Record { label: Some(label), count, ..Record::new(PLACE, Text::Plain(text)) })
                .unwrap();
        }
        let detection = evaluator.finish("test").unwrap().detection.unwrap();
        assert_eq!(detection.normal, [normal]);
        assert_eq!((detection.precision, detection.recall, detection.f1), (Some(0.75), 0.75, 0.75));
        assert_close(detection.auc, (3.0 * 9.5 + 4.5) / 40.0);
        assert_close(detection.false_alarms, 0.1);
    }
}

#[test]
fn a_small_sample_has_a_strangest_string() {
    let mut search = OutlierSearch::new(None);
    for text in draw(7, 60, clicks) {
        search.add(Record::new(PLACE, Text::Plain(&text))).unwrap();
    }
    let outliers = search.finish(None, &Control::default()).unwrap();
    assert_eq!((outliers.stand_apart(), outliers.findings(false).count()), (false, 1));
}

#[test]
fn the_normal_strings_may_be_those_without_a_label() {
    let records = [(None, "a b", 300), (Some("bad"), "b a", 2)].map(|(label, text, count)| {
        Record { label, count, ..Record::new(PLACE, Text::Plain(text)) }
    });
    let mut builder = SampleBuilder::new(None);
    for record in records {
        builder.add(record).unwrap();
    }
    let model =
        PdfaLearner::default().fit(&builder.finish().unwrap().with_normal(&[""]).unwrap()).unwrap();
    assert_eq!(model.training.strings, 300);
    let mut evaluator = Evaluator::new(&model).unwrap();
    for record in records {
        evaluator.add(record).unwrap();
    }
    let detection = evaluator.finish("test").unwrap().detection.unwrap();
    assert_eq!((detection.auc, detection.f1, detection.anomalies), (1.0, 1.0, 2));
}
