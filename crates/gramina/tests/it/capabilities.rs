//! What each kind of model can do, and the runs that callers keep.

use gramina::learn::Method;
use gramina::model::{Kind, Offers, Run};
use gramina::{Model, Symbol};
use strum::VariantNames;

use crate::common::*;

fn one_of_each_kind() -> Vec<Model> {
    let labelled = random_labelled(3, 2, 40);
    let unlabelled = random_unlabelled(3, 2, 40);
    let tree = learn(&labelled, Method::Pta);
    let nfa = tree.with_automaton(tree.to_nfa().unwrap().into());
    let mut models = vec![tree, nfa, learn(&labelled, Method::Classifier)];
    for method in [Method::Pdfa, Method::Markov, Method::Mixture, Method::Pnfa, Method::Hmm] {
        models.push(learn(&unlabelled, method));
    }
    models.push(models.last().unwrap().convert(Kind::TransitionHmm).unwrap());
    models.push(Model::load("../../examples/login-1.dot").unwrap());
    let pairs = gramina::Sample::from_pairs(&[("aba", "xyy")]).unwrap();
    models.extend(
        [Method::Moore, Method::Mdp, Method::Ostia, Method::Translator]
            .map(|method| learn(&pairs, method)),
    );
    assert_eq!(models.len(), Kind::VARIANTS.len(), "add the new kind here");
    models
}

#[test]
fn a_kind_offers_what_its_automata_have() {
    for Model { automaton, .. } in one_of_each_kind() {
        let has = Offers {
            classify: automaton.classifier().is_some(),
            distribution: automaton.distribution().is_some(),
            draw: automaton.drawable().is_some(),
            language: automaton.language().is_some(),
            path: automaton.path_finder().is_some(),
            transduce: automaton.transducer().is_some(),
        };
        assert_eq!(automaton.kind().offers(), has);
    }
}

/// Reads the strings a symbol of each in turn, as the cases of a log arrive.
fn interleave(
    strings: &[Vec<Symbol>],
    start: Run,
    mut step: impl FnMut(usize, &mut Run, Symbol),
) -> Vec<Run> {
    let mut runs = vec![start; strings.len()];
    for position in 0..strings.iter().map(Vec::len).max().unwrap() {
        for (case, string) in strings.iter().enumerate() {
            if let Some(&symbol) = string.get(position) {
                step(case, &mut runs[case], symbol);
            }
        }
    }
    runs
}

#[test]
fn runs_that_are_kept_side_by_side_agree_with_whole_strings() {
    let strings = all_strings(3, 3);
    for model in one_of_each_kind() {
        if let Some(classifier) = model.automaton.classifier() {
            let runs =
                interleave(&strings, classifier.start(), |_, run, a| classifier.step(run, a));
            for (run, string) in runs.iter().zip(&strings) {
                assert_eq!(classifier.prediction(run).class, classifier.predict(string).class);
            }
        }
        if let Some(distribution) = model.automaton.distribution() {
            let mut products = vec![1.0; strings.len()];
            let runs = interleave(&strings, distribution.start(), |case, run, symbol| {
                products[case] *= distribution.step(run, symbol);
            });
            for ((run, product), string) in runs.iter().zip(products).zip(&strings) {
                assert_close(
                    product * distribution.end(run),
                    distribution.log2_prob(string).exp2(),
                );
            }
        }
    }
}
