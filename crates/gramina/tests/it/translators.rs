//! Translators, and the choice among the learners of pairs.

use gramina::learn::{Learner, Method, Options, TranslatorLearner, learn};
use gramina::model::Kind;
use gramina::{Control, Model, Sample, Unit};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::common::{learn_on_both, learn_with, rng};

fn best(model: &Model, input: &str) -> String {
    model.translate(input, 1).unwrap().remove(0).text
}

fn quick() -> TranslatorLearner {
    TranslatorLearner::default().k(4).max_chunk(3)
}

/// Random words of some of these `syllables`.
fn words(syllables: &[&str], count: usize, seed: u64) -> Vec<String> {
    let rng = &mut rng(seed);
    (0..count)
        .map(|_| (0..rng.random_range(2..5)).map(|_| *syllables.choose(rng).unwrap()).collect())
        .collect()
}

/// A rule that needs the next letter, writes two sounds for one, and none for another.
fn pronounce(word: &str) -> String {
    let sounds = word
        .replace("ch", "C")
        .replace("ce", "se")
        .replace('c', "k")
        .replace('x', "ks")
        .replace('h', "");
    sounds.chars().map(String::from).collect::<Vec<_>>().join(" ")
}

const SYLLABLES: [&str; 10] = ["ca", "ce", "cho", "xa", "he", "ta", "te", "co", "ax", "o"];

fn lexicon(count: usize) -> Sample {
    Sample::from_pairs(
        &words(&SYLLABLES, count, 0).iter().map(|word| (word, pronounce(word))).collect::<Vec<_>>(),
    )
    .unwrap()
}

#[test]
fn it_learns_rules_of_spelling_on_any_number_of_threads_and_survives_its_file() {
    let model = learn_on_both(
        &lexicon(200),
        Options { k: Some(4), max_chunk: Some(3), ..Options::default() },
    );
    let stored = Model::from_json(model.to_json().as_bytes()).unwrap();
    for word in words(&SYLLABLES, 50, 1) {
        assert_eq!(best(&model, &word), pronounce(&word));
        assert_eq!(model.translate(&word, 5).unwrap(), stored.translate(&word, 5).unwrap());
    }
}

#[test]
fn several_right_outputs_share_the_probability() {
    let spoken = |(at, word): (usize, &String)| {
        (word.clone(), pronounce(word).replace('t', ["t", "d"][at % 2]))
    };
    let pairs: Vec<_> = words(&SYLLABLES, 400, 0).iter().enumerate().map(spoken).collect();
    let fit = quick().fit(&Sample::from_pairs(&pairs).unwrap()).unwrap();
    let all = fit.translate("cotacho", 20).unwrap();
    let mut texts = [&all[0].text, &all[1].text];
    texts.sort();
    assert_eq!(texts, ["k o d a C o", "k o t a C o"]);
    assert!(all[1].probability > 0.01 && all.iter().map(|it| it.probability).sum::<f64>() <= 1.0);
}

#[test]
fn an_unseen_symbol_is_passed_through_and_another_case_is_read() {
    let fit = quick().fit(&lexicon(200)).unwrap();
    assert_eq!(best(&fit, "ta7ceß"), "t a 7 s e ß");
    assert_eq!(best(&fit, "TACE"), "t a s e");
    assert_eq!(best(&fit, ""), "");
}

#[test]
fn syllables_are_decomposed_on_either_side() {
    let letters = [("g", 0), ("n", 2), ("d", 3), ("m", 6), ("b", 7), ("s", 9)];
    let vowels = [("a", 0), ("o", 8), ("u", 13), ("i", 20), ("e", 5)];
    let syllable = |&(c, first): &(&str, u32)| {
        vowels.map(|(v, second)| {
            (char::from_u32(0xac00 + 588 * first + 28 * second).unwrap(), format!("{c}{v}"))
        })
    };
    let mut syllables: Vec<_> = letters.iter().flat_map(syllable).collect();
    let (unseen, _) = syllables.swap_remove(6);
    let rng = &mut rng(0);
    let word = |_| (0..3).map(|_| syllables.choose(rng).unwrap().clone()).unzip();
    let pairs: Vec<(String, String)> = (0..300).map(word).collect();
    let fit = quick().fit(&Sample::from_pairs(&pairs).unwrap()).unwrap();
    assert_eq!(
        (fit.record().units[0], best(&fit, &format!("가{unseen}"))),
        (Unit::DecomposedLetters, "gano".into())
    );
    let swapped: Vec<_> = pairs.into_iter().map(|(a, b)| (b, a)).collect();
    assert_eq!(
        best(&quick().fit(&Sample::from_pairs(&swapped).unwrap()).unwrap(), "gano"),
        format!("가{unseen}")
    );
}

#[test]
fn words_change_places_and_new_names_are_copied() {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for line in std::fs::read_to_string("../../examples/phrases.tsv").unwrap().lines() {
        let (input, output) = line.split_once('\t').unwrap();
        let name = format!("N{}", pairs.len());
        pairs.push(if pairs.len().is_multiple_of(8) {
            (format!("{input} de {name}"), format!("{output} of {name}"))
        } else {
            (input.into(), output.into())
        });
    }
    let fit = quick().fit(&Sample::from_pairs(&pairs).unwrap()).unwrap();
    assert_eq!(best(&fit, "no veo la puerta verde de Ana"), "I do not see the green door of Ana");
}

#[test]
fn held_out_pairs_choose_the_kind() {
    let kind = |sample: &Sample| learn_with(sample, Options::default()).automaton.kind();
    let of = |rule: fn(&str) -> String| {
        Sample::from_pairs(
            &words(&["a", "b", "ab", "c"], 400, 0)
                .iter()
                .map(|word| (word, rule(word)))
                .collect::<Vec<_>>(),
        )
        .unwrap()
    };
    assert_eq!(kind(&of(|word| word.replace("ab", "aX"))), Kind::Mealy);
    assert_eq!(kind(&of(|word| word.replace("ab", "X").replace('c', "cc"))), Kind::Transducer);
    let model =
        learn_with(&Sample::read("../../examples/lexicon.tsv").unwrap(), Options::default());
    assert_eq!(model.automaton.kind(), Kind::Translator);
    assert!(model.training.accuracy.unwrap() > 0.8);
}

#[test]
fn a_pair_past_the_limit_is_refused() {
    let sample = Sample::from_pairs(&[("ab".repeat(600), "x y")]).unwrap();
    let error = learn(&sample, &Options::new(Method::Translator), &Control::default()).unwrap_err();
    assert!(error.to_string().contains("more than 500 symbols"), "{error}");
}
