//! Acceptors and regular expressions mean what their own tools mean.

use gramina::apply::Comparison;
use gramina::learn::{Alergia, Learner};
use gramina::model::Kind;
use gramina::present::View;
use gramina::write::Export;
use gramina::{Model, Result, Sample};

fn att(text: &str) -> Result<Model> {
    Model::load_from("x.att", std::io::Cursor::new(text.to_owned()))
}

fn regex(pattern: &str) -> Model {
    gramina::exchange::regex(pattern).unwrap()
}

fn accepts(model: &Model, text: &str) -> bool {
    model.dfa().unwrap().accepts(&model.encode(text))
}

#[test]
fn empty_and_infinite_arcs_are_no_symbols() {
    let languages = [
        ("0 1 0\n1 2 97\n2 3 98\n3\n", "97 98"),
        ("0 1 <eps>\n0 2 a\n1 1 b\n1 2 a\n2 0 <eps>\n2\n", "(b*a)+"),
        ("0 1 a Infinity\n0 1 b 0\n1\n", "b"),
        ("0 1 a\n0 2 a\n1\n2 2 b\n2\n", "ab*"),
    ];
    for (text, pattern) in languages {
        assert_eq!(att(text).unwrap().counterexample(&regex(pattern)).unwrap(), None, "{text}");
    }
    for (text, fault) in [
        ("0\t1\t \t \n1\n", "a space"),
        ("0 1 0\n1 1 1\n1\n", "NAME.syms"),
        ("0 1 a 3\n1\n", "sum to 1"),
    ] {
        assert!(att(text).unwrap_err().to_string().contains(fault), "{text}");
    }
}

#[test]
fn digits_are_symbols_if_the_symbol_table_says_so() {
    let folder = tempfile::tempdir().unwrap();
    let (model, path) = (regex("0(01)*"), folder.path().join("m.att"));
    Export::Att.save(&model, &path, View::default()).unwrap();
    assert!(matches!(Model::load(&path).unwrap().compare(&model), Ok(Comparison::Equivalent)));
}

#[test]
fn a_weighted_acceptor_keeps_its_weights() {
    let pdfa =
        Alergia::default().fit(&Sample::unlabelled(&["ab", "ab", "a", "bab"]).unwrap()).unwrap();
    let pnfa = pdfa.convert(Kind::Pnfa).unwrap();
    for model in [&pnfa, &pdfa.convert(Kind::Hmm).unwrap()] {
        let read = att(&Export::Att.render(model, View::default()).unwrap()).unwrap();
        for text in ["ab", "a", "bab"] {
            assert!(
                (read.log2_prob(text).unwrap() - pnfa.log2_prob(text).unwrap()).abs() < 1e-9,
                "{text}"
            );
        }
        assert_eq!(read.alphabet, pnfa.alphabet);
    }
    let coin = att("0 0 a 0.693147\n0 0.693147\n").unwrap();
    assert!((coin.log2_prob("aa").unwrap() + 3.0).abs() < 1e-5);
    assert_eq!(coin.counterexample(&regex("a*")).unwrap(), None);
}

#[test]
fn classes_hold_all_their_characters() {
    let cases = [
        ("[一-龥]+", "中文", "a"),
        ("[a-zA-ZÀ-ÿ]+", "Öl", "Ωl"),
        (r"\w+", "Prüfen_1", "a–b"),
        (r"\p{Han}\p{Greek}", "中λ", "λ中"),
        ("[^é].", "üé", "éü"),
    ];
    for (pattern, yes, no) in cases {
        let model = Model::from_json(regex(pattern).to_json()).unwrap();
        assert!(accepts(&model, yes) && !accepts(&model, no), "{pattern}");
    }
    for (a, b) in
        [("[a-zA-ZÀ-ÿ]", "[a-zA-Z]"), (r"\w", "[0-9A-Za-z_]"), (r"\p{L}", r"[\p{L}\p{Nl}]")]
    {
        let witness = regex(a).counterexample(&regex(b)).unwrap().unwrap().concat();
        assert_ne!(accepts(&regex(a), &witness), accepts(&regex(b), &witness));
    }
    assert_eq!(regex("[^a]|a").counterexample(&regex(r"\w|\W")).unwrap(), None);
}

#[test]
fn a_name_with_a_plus_is_a_missing_file() {
    for name in ["model+v2", "run[1]"] {
        assert!(Model::load(name).unwrap_err().to_string().contains("there is no file"));
    }
    for pattern in ["a+b", "colou?r", "abc+", "[ab]c"] {
        assert!(Model::load(pattern).is_ok());
    }
}
