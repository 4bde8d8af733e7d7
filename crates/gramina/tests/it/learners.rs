//! The typed learners, and the way to them by `Method` and `Options`.

use gramina::learn::*;
use gramina::{Control, ErrorKind, Model, Sample, Setting};
use strum::VariantArray;

use crate::common::{learn_with, random_labelled, random_unlabelled};

#[track_caller]
fn assert_same(typed: &Model, sample: &Sample, options: Options) {
    assert!(typed.to_json() == learn_with(sample, options).to_json());
}

#[test]
fn a_typed_learner_gives_the_model_that_its_options_do() {
    let labelled = random_labelled(1, 2, 60);
    let fit = Rpni::default().order(Order::Reverse).fit(&labelled).unwrap();
    assert_same(
        &fit,
        &labelled,
        Options { order: Some(Order::Reverse), ..Options::new(Method::Rpni) },
    );
    let fit = Search::default().noise(Noise::Rate(0.1)).fit(&labelled).unwrap();
    assert_same(&fit, &labelled, Options { noise: Some(Noise::Rate(0.1)), ..Options::default() });

    let unlabelled = random_unlabelled(1, 3, 60);
    let fit = Mdi::default().alpha(0.01).fit(&unlabelled).unwrap();
    assert_same(&fit, &unlabelled, Options { alpha: Some(0.01), ..Options::new(Method::Mdi) });
    let fit = PnfaLearner::default().states(3).fit(&unlabelled).unwrap();
    assert_same(&fit, &unlabelled, Options { states: Some(3), ..Options::new(Method::Pnfa) });
    let additive = SmoothingKind::Additive;
    let fit = MarkovPdfaLearner::default().smoothing(additive).fit(&unlabelled).unwrap();
    assert_same(
        &fit,
        &unlabelled,
        Options { smoothing: Some(additive), ..Options::new(Method::Markov) },
    );
}

#[test]
fn every_method_gives_its_own_kind_under_its_own_name() {
    let sample = Sample::labelled(&["", "ab", "abab", "ababab"], &["a", "b", "aba", "bb"]).unwrap();
    let pairs = Sample::from_pairs(&[("aba", "xyy")]).unwrap();
    for &method in Method::VARIANTS {
        let sample = if method.learns_from() == LearnsFrom::Pairs { &pairs } else { &sample };
        let model = learn_with(sample, Options::new(method));
        assert_eq!(model.training.method, method.to_string());
        assert_eq!(model.automaton.kind(), method.kind(), "{method}");
    }
}

#[test]
fn a_record_says_how_the_automaton_was_chosen() {
    let even = Sample::labelled(&["", "aa", "aaaa"], &["a", "aaa"]).unwrap();
    let exact = Exact::default().fit(&even).unwrap();
    assert_eq!((exact.automaton().state_count(), exact.record().lower_bound), (2, 2));

    let chain = MarkovLearner::default().fit(&random_unlabelled(2, 3, 300)).unwrap();
    let chosen: Vec<_> = chain.record().candidates.iter().filter(|tried| tried.chosen).collect();
    assert_eq!(chosen.len(), 1);
    assert_eq!(chosen[0].name, format!("k = {}", chain.automaton().k()));
}

#[test]
fn a_setting_is_refused_by_name() {
    let sample = random_unlabelled(0, 2, 10);
    let out_of_range = Alergia::default().alpha(2.0).fit(&sample).unwrap_err();
    assert_eq!(out_of_range.kind(), ErrorKind::Usage);
    assert_eq!(out_of_range.settings().collect::<Vec<_>>(), [Setting::Alpha]);

    let options = Options { k: Some(2), ..Options::new(Method::Alergia) };
    let misplaced = learn(&sample, &options, &Control::default()).unwrap_err();
    assert_eq!(
        misplaced.to_string(),
        "`k` does not apply to alergia; it is for `method: ktss | markov | translator`"
    );
}
