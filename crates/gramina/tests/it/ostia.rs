//! OSTIA, against a slow and literal version.

use std::collections::BTreeMap;

use gramina::learn::{Learner, Ostia};
use gramina::{Model, Place, Record, Rng, Sample, SampleBuilder, Text};
use rand::RngExt;

use crate::common::{all_strings, random_string, rng, spell};

/// Each state is named by the prefix that it started as.
#[derive(Clone, Default)]
struct Literal {
    edges: BTreeMap<(String, char), (String, String)>,
    ends: BTreeMap<String, String>,
    first: String,
}

fn common<'a>(mut strings: impl Iterator<Item = &'a str>) -> String {
    let first = strings.next().unwrap_or_default().to_owned();
    strings.fold(first, |shared, other| {
        shared.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
    })
}

impl Literal {
    fn onward_tree(pairs: &BTreeMap<String, String>) -> Self {
        let shared = |prefix: &str| {
            common(
                pairs
                    .iter()
                    .filter(|(input, _)| input.starts_with(prefix))
                    .map(|(_, output)| output.as_str()),
            )
        };
        let mut tree = Self { first: shared(""), ..Self::default() };
        for (input, output) in pairs {
            tree.ends.insert(input.clone(), output[shared(input).len()..].into());
            for (at, letter) in input.char_indices() {
                let written = shared(&input[..=at])[shared(&input[..at]).len()..].to_owned();
                tree.edges.insert((input[..at].into(), letter), (input[..=at].into(), written));
            }
        }
        tree
    }

    fn push_back(&mut self, state: &str, pushed: &str) {
        let of_edges = self
            .edges
            .iter_mut()
            .filter(|((from, _), _)| from == state)
            .map(|(_, (_, output))| output);
        for output in of_edges.chain(self.ends.get_mut(state)) {
            output.insert_str(0, pushed);
        }
    }

    /// The evidence, unless two outputs disagree.
    fn fold(&mut self, into: &str, from: &str, reds: &[String]) -> Option<usize> {
        let mut evidence = 0;
        match (self.ends.get(into).cloned(), self.ends.remove(from)) {
            (Some(own), Some(other)) => evidence = (own == other).then_some(1 + own.len())?,
            (None, Some(other)) => drop(self.ends.insert(into.into(), other)),
            (_, None) => {}
        }
        for letter in ['a', 'b', 'c'] {
            let Some((target, output)) = self.edges.remove(&(from.into(), letter)) else {
                continue;
            };
            let Some((own_target, own)) = self.edges.get(&(into.into(), letter)).cloned() else {
                self.edges.insert((into.into(), letter), (target, output));
                continue;
            };
            let shared = common([own.as_str(), &output].into_iter());
            if reds.contains(&own_target) && own != shared {
                return None;
            }
            self.push_back(&own_target, &own[shared.len()..]);
            self.push_back(&target, &output[shared.len()..]);
            evidence += shared.len();
            self.edges.insert((into.into(), letter), (own_target.clone(), shared));
            evidence += self.fold(&own_target, &target, reds)?;
        }
        Some(evidence)
    }

    /// The edges that `input` takes, and its output.
    fn run(&self, input: &str) -> Option<(Vec<(String, char)>, String)> {
        let (mut state, mut output, mut path) = (String::new(), self.first.clone(), Vec::new());
        for letter in input.chars() {
            path.push((state, letter));
            let (target, written) = self.edges.get(path.last()?)?;
            state = target.clone();
            output += written;
        }
        Some((path, output + self.ends.get(&state)?))
    }

    fn learn(pairs: &BTreeMap<String, String>) -> Self {
        let mut transducer = Self::onward_tree(pairs);
        let mut reds = vec![String::new()];
        loop {
            let taken: Vec<_> =
                pairs.keys().flat_map(|input| transducer.run(input).unwrap().0).collect();
            let edges =
                reds.iter().flat_map(|red| ['a', 'b', 'c'].map(|letter| (red.clone(), letter)));
            let fringe = edges.filter(|edge| {
                transducer.edges.get(edge).is_some_and(|(target, _)| !reds.contains(target))
            });
            let Some(edge) =
                fringe.rev().max_by_key(|edge| taken.iter().filter(|&other| other == edge).count())
            else {
                return transducer;
            };
            let blue = transducer.edges[&edge].0.clone();
            let merged = |red: &String| {
                let mut merged = transducer.clone();
                merged.edges.get_mut(&edge)?.0.clone_from(red);
                Some((merged.fold(red, &blue, &reds)?, std::cmp::Reverse(red.clone()), merged))
            };
            match reds.iter().filter_map(merged).max_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1))) {
                Some((_, _, merged)) => transducer = merged,
                None => reds.push(blue),
            }
        }
    }
}

/// A random total function over `abc`, which writes up to two of `xyz` at each step and at the end.
fn random_function(rng: &mut Rng, states: usize) -> impl Fn(&str) -> String + use<> {
    let mut step = |_| {
        let output: String =
            (0..rng.random_range(0..3)).map(|_| ['x', 'y', 'z'][rng.random_range(0..3)]).collect();
        (rng.random_range(0..states), output)
    };
    let rows: Vec<[(usize, String); 4]> =
        (0..states).map(|_| std::array::from_fn(&mut step)).collect();
    move |input| {
        let (mut state, mut output) = (0, String::new());
        for letter in input.bytes() {
            let (target, written) = &rows[state][usize::from(letter - b'a')];
            state = *target;
            output += written;
        }
        output + &rows[state][3].1
    }
}

/// Lists leave no doubt of what the symbols are.
fn sample_of(pairs: &BTreeMap<String, String>) -> Sample {
    let mut builder = SampleBuilder::new(Some(gramina::Split::Chars));
    for (input, output) in pairs {
        let outputs: Vec<&str> = (0..output.len()).map(|at| &output[at..=at]).collect();
        let record = Record::new(Place { file: "pairs", line: 1 }, Text::Plain(input));
        builder.add(Record { output: Some(Text::List(&outputs)), ..record }).unwrap();
    }
    builder.finish().unwrap()
}

fn output_of(model: &Model, input: &str) -> Option<String> {
    model.translate(input, 1).unwrap().pop().map(|best| best.symbols.concat())
}

fn random_pairs(
    seed: u64,
    states: usize,
    count: usize,
    longest: usize,
) -> (BTreeMap<String, String>, impl Fn(&str) -> String) {
    let rng = &mut rng(seed);
    let function = random_function(rng, states);
    let inputs = (0..count).map(|_| spell(&random_string(rng, 3, longest)));
    (inputs.map(|input| (input.clone(), function(&input))).collect(), function)
}

#[test]
fn it_gives_what_the_literal_version_does_and_agrees_with_every_pair() {
    for seed in 0..150 {
        let (pairs, _) = random_pairs(seed, 1 + seed as usize % 5, 3 + seed as usize % 40, 6);
        let fit = Ostia::default().fit(&sample_of(&pairs)).unwrap();
        let literal = Literal::learn(&pairs);
        for input in all_strings(3, 5).iter().map(|string| spell(string)) {
            assert_eq!(
                output_of(&fit, &input),
                literal.run(&input).map(|(_, output)| output),
                "seed {seed}, {input}"
            );
        }
        for (input, output) in &pairs {
            assert_eq!(output_of(&fit, input).as_ref(), Some(output), "seed {seed}");
        }
    }
}

#[test]
fn enough_pairs_give_the_function() {
    for seed in 0..5 {
        let (pairs, function) = random_pairs(seed, 12, 3_000, 12);
        let fit = Ostia::default().fit(&sample_of(&pairs)).unwrap();
        assert!(fit.automaton.states() <= 13);
        for input in (0..200).map(|at| spell(&random_string(&mut rng(at), 3, 40))) {
            assert_eq!(output_of(&fit, &input), Some(function(&input)));
        }
    }
}

#[test]
fn a_domain_bounds_the_inputs_that_are_answered() {
    let sample =
        Sample::from_pairs(&[("ab", "xy"), ("abab", "xyxy"), ("ababab", "xyxyxy")]).unwrap();
    let bound = Ostia::default().within(Model::load("regex:(ab)+").unwrap()).fit(&sample).unwrap();
    assert_eq!(output_of(&bound, "abababab").as_deref(), Some("xyxyxyxy"));
    for input in all_strings(2, 6).iter().map(|string| spell(string)) {
        assert_eq!(
            output_of(&bound, &input).is_some(),
            !input.is_empty() && input == "ab".repeat(input.len() / 2)
        );
    }
    let error =
        Ostia::default().within(Model::load("regex:(abab)+").unwrap()).fit(&sample).unwrap_err();
    assert!(error.to_string().contains("\"ab\" is outside"));
}

#[test]
fn two_outputs_for_one_input_are_refused() {
    let sample =
        Sample::from_pairs(&[("read", "r e d"), ("red", "r e d"), ("read", "r i d")]).unwrap();
    let error = Ostia::default().fit(&sample).unwrap_err().to_string();
    assert!(
        error.contains("line 1") && error.contains("line 3") && error.contains("translator"),
        "{error}"
    );
}
