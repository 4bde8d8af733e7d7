//! Each command does its job.

use serde_json::json;

use crate::common::Folder;

const EVEN_BS: &str = "0 0 a\n0 1 b\n1 1 a a\n1 0 b\n0\n";

#[test]
fn a_dfa_is_learned_applied_and_measured() {
    let folder = Folder::with(&[
        ("good", "abb\nbab\n"),
        ("bad", "ab\n"),
        ("test", "+ bb\n+ b\n- ab\n- c\n"),
        ("even.att", EVEN_BS),
    ]);
    let output =
        folder.run("learn --accept good --reject bad --method rpni -o m.json -o m.dot", "");
    assert!(
        String::from_utf8_lossy(&output.stderr)
            .contains("3 strings (1 negative, 2 positive) over 2 symbols")
    );
    assert!(folder.read("m.dot").contains("s0 [label=\"s0\", shape=doublecircle];"));
    assert_eq!(folder.ok("export m.json --to dot"), folder.read("m.dot"));

    let info = folder.json("info m.json");
    assert_eq!(
        [
            &info["kind"],
            &info["method"],
            &info["states"],
            &info["alphabet"],
            &info["proved_minimal"]
        ],
        [&json!("dfa"), &json!("rpni"), &json!(2), &json!(["a", "b"]), &json!(false)]
    );
    assert_eq!(
        folder.pipe("predict m.json", "ε\n\nab\nbxb\n"),
        "1\taccept\n3\treject\n4\treject\n"
    );
    assert_eq!(folder.rows("predict m.json", "bb\n"), [json!({"id": 1, "prediction": "accept"})]);
    let score = folder.json("eval m.json test");
    assert_eq!(
        (&score["strings"], &score["accuracy"], &score["bcr"]),
        (&json!(4), &json!(0.75), &json!(2.0 / 3.0))
    );
    assert_eq!(folder.json("compare m.json even.att")["equivalent"], true);

    folder.ok("learn --accept good --reject bad --method pta -o tree.json");
    assert_eq!(folder.json("compare m.json tree.json")["counterexample"], "");
}

#[test]
fn predictions_are_spelled_as_the_training_labels() {
    let folder = Folder::with(&[]);
    for (train, predictions) in [
        ("2 2\n1 1 a\n0 1 b\n", "1\t1\n2\t0\n"),
        ("+ a\n- b\n", "1\t+\n2\t-\n"),
        ("3 3\ncat 1 a\ndog 1 b\nelk 1 c\n", "1\tcat\n2\tdog\n"),
    ] {
        folder.pipe("learn - --method edsm -o m.json", train);
        assert_eq!(folder.pipe("predict m.json", "a\nb\n"), predictions);
    }
}

#[test]
fn a_pdfa_gives_every_string_some_probability_unless_told_not_to() {
    let folder = Folder::with(&[
        ("train", "go stop\ngo stop\ngo go stop\ngo stop\n"),
        ("test", "go stop\nfly\n"),
    ]);
    folder.ok("learn train -o m.json");
    assert!(
        folder
            .rows("predict m.json test", "")
            .iter()
            .all(|row| row["log2_prob"].as_f64().unwrap() < 0.0)
    );
    let score = folder.json("eval m.json test");
    assert!(score["events"] == 5 && score["perplexity"].as_f64().unwrap() > 1.0);
    folder.ok("learn train --method ppta --smoothing none -o m.json");
    assert_eq!(
        folder.rows("predict m.json test", ""),
        [json!({"id": 1, "log2_prob": 0.75f64.log2()}), json!({"id": 2, "log2_prob": null})]
    );
}

#[test]
fn drawn_strings_teach_the_same_language() {
    let folder = Folder::with(&[("even.att", EVEN_BS)]);
    assert!(
        folder.ok("sample even.att -n 50").lines().all(|line| line.matches('b').count() % 2 == 0)
    );
    assert_ne!(folder.ok("sample even.att --seed 1"), folder.ok("sample even.att --seed 2"));
    folder.ok("sample even.att -n 200 --labelled -o train");
    folder.write("m.json", &folder.ok("learn train -o -"));
    assert_eq!(folder.ok("compare m.json even.att"), "Equivalent\n");
}

#[test]
fn the_empty_string_may_be_the_only_one() {
    let folder = Folder::with(&[("empty", "ε\n"), ("other", "a\n")]);
    for method in ["ppta", "alergia", "rlips", "mdi"] {
        folder.ok(&format!("learn empty --method {method} --smoothing none -o m.json"));
        assert_eq!(folder.ok("predict m.json empty"), "1\t0.0\n");
        folder.ok(&format!("learn empty --method {method} -o m.json"));
        assert_eq!(folder.ok("sample m.json -n 2"), "ε\nε\n");
    }
    for method in ["pta", "rpni", "edsm", "search", "exact", "enumerate", "genetic"] {
        folder.ok(&format!("learn --accept empty --reject other --method {method} -o m.json"));
        assert_eq!(folder.pipe("predict m.json", "ε\na\n"), "1\taccept\n2\treject\n");
        folder.ok(&format!("learn --reject empty --method {method} -o m.json"));
        assert_eq!(folder.ok("predict m.json empty"), "1\treject\n");
    }
}

#[test]
fn symbols_stay_text_in_dot_and_on_the_terminal() {
    let folder = Folder::with(&[("train", "a\"b c\\ \u{1b}[2J &lt;\n")]);
    let summary = folder.ok("learn train --method pta -o m.dot");
    assert!(summary.contains("\\u{1b}[2J") && !summary.contains('\u{1b}'));
    assert!(
        [r#""a\"b""#, r#""c\\""#, r#""&amp;lt;""#]
            .iter()
            .all(|label| folder.read("m.dot").contains(label))
    );
}

#[test]
fn the_summary_gives_a_verdict_and_what_to_look_at_next() {
    let folder = Folder::with(&[("even.att", EVEN_BS), ("few", "+ abb\n+ bab\n- ab\n")]);
    let all = folder.ok("learn few --method exact --all=2");
    assert!(
        ["Proved minimal", "does not compress", "2 minimal complete DFAs", "DFA 2: label ε"]
            .iter()
            .all(|part| all.contains(part)),
        "{all}"
    );

    folder.write("train", &format!("+ b\n{}", folder.ok("sample even.att -n 300 --labelled")));
    let noisy = folder.ok("learn train --noise -o m.json");
    assert!(
        ["It compresses", "Estimated accuracy", "1 string mislabelled", "train, line 1 "]
            .iter()
            .all(|part| noisy.contains(part)),
        "{noisy}"
    );
    assert_eq!(folder.ok("compare m.json even.att"), "Equivalent\n");
}

#[test]
fn short_queries_of_numbers_are_strings() {
    let folder = Folder::with(&[("train", "+ 0 1\n- 1 0\n- 1 1\n")]);
    folder.ok("learn train -o m.json");
    assert_eq!(folder.pipe("predict m.json", "0 1\n"), "1\t+\n");
    assert_eq!(folder.pipe("predict m.json", "1 0\n1 1\n"), "1\t-\n2\t-\n");
}

#[test]
fn drawn_strings_keep_their_class_names() {
    let folder = Folder::with(&[("train", "3 3\ncat 1 a\ndog 1 b\nelk 1 c\n")]);
    folder.ok("learn train --method search -o m.json");
    folder.ok("sample m.json -n 50 --labelled -o drawn");
    let score = folder.json("eval m.json drawn");
    assert!(score["accuracy"] == 1.0 && score["confusion"][2][2] != 0);
}

#[test]
fn probabilistic_models_are_queried_compared_and_converted() {
    let target = "I: (state)\n\t(3) 1.0\nF: (state)\n\t(3) 0.5\nS: (state,symbol)\n\t(3,7) 1.0\nT: (state,symbol,state)\n\t(3,7,3) 1.0\n";
    let folder = Folder::with(&[("1_model.txt", target), ("train", "7 7\n7\n7\nε\nε\nε\n")]);
    let info = folder.json("info 1_model.txt");
    assert!(info["kind"] == "pdfa" && (info["entropy_bits"].as_f64().unwrap() - 2.0).abs() < 1e-9);
    assert!((info["expected_length"].as_f64().unwrap() - 1.0).abs() < 1e-9);
    let next = json!([{"symbol": "7", "prob": 0.5}, {"symbol": null, "prob": 0.5, "end": true}]);
    assert_eq!(
        folder.rows("predict 1_model.txt --next --path", "7\n"),
        [json!({"id": 1, "log2_prob": -2.0, "path": [0, 0], "next": next})]
    );

    folder.ok("export 1_model.txt --as hmm -o hmm.json -o hmm.dot");
    assert_eq!(folder.rows("predict hmm.json", "7 7\n")[0]["log2_prob"], -3.0);
    assert!(folder.json("compare hmm.json 1_model.txt")["kl_bits"].as_f64().unwrap().abs() < 1e-9);
    folder.fails("export hmm.json --as pdfa -o p.json", 1, &["no equivalent"]);

    for method in ["pdfa", "markov", "hmm", "pnfa", "mixture"] {
        folder.ok(&format!("learn train --method {method} -o m.json"));
        assert!(folder.json("compare 1_model.txt m.json")["kl_bits"].as_f64().unwrap() > 0.0);
        assert_eq!(folder.ok("sample m.json -n 3").lines().count(), 3);
        assert!(
            folder.ok("predict m.json train --next").contains("(unknown)")
                && folder.ok("info m.json").contains("Entropy")
        );
    }
}

#[test]
fn a_missing_label_is_missing_to_every_command() {
    let folder = Folder::with(&[("x.csv", "sequence,label\na,1\nb,0\naa,NA\n")]);
    folder.ok("learn x.csv --incremental -o m.json");
    assert_eq!(folder.json("eval m.json x.csv")["strings"], 2);
    folder.fails("update m.json x.csv", 1, &["line 4", "no label;"]);
    folder.ok("learn x.csv --noise=10%");
}

#[test]
fn drawn_strings_that_look_like_lists_are_read_back() {
    let folder = Folder::with(&[]);
    folder.ok("sample (ab|cd)(,(ab|cd))+ -n 20 -o drawn.txt");
    folder.ok("learn drawn.txt -o m.json");
    assert_eq!(
        folder.json("info m.json")["alphabet"],
        serde_json::json!([",", "a", "b", "c", "d"])
    );
}

#[test]
fn a_check_fails_on_a_difference() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.ok("compare a+ aa* --check"), "Equivalent\n");
    let output = folder.run("compare a+ a* --check", "");
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout.starts_with(b"Not equivalent"));
}

#[test]
fn pairs_are_told_from_strings_with_ids_or_counts() {
    let lexicon = std::fs::read_to_string("../../examples/lexicon.tsv").unwrap();
    let lines = |line: fn(usize) -> String| (0..60).map(|at| line(at) + "\n").collect::<String>();
    let folder = Folder::with(&[
        ("headed.tsv", &format!("word\tpronunciation\n{lexicon}")),
        ("amounts.tsv", &lines(|at| format!("{0},{1}\t{0}{1}", 1 + at % 9, 100 + 13 * at))),
        ("lengths.txt", &lines(|at| format!("{}\t{at}", "AC".repeat(1 + at)))),
    ]);
    folder.ok("learn headed.tsv -k 3 --max-chunk 2 -o m.json");
    assert_eq!(folder.rows("predict m.json", ">casa\nmesa\n").len(), 2);
    folder.ok("learn amounts.tsv -k 3 --max-chunk 2 -o m.json");
    assert_eq!(
        folder
            .pipe("predict m.json", "1,234\n1,500\n")
            .lines()
            .map(|row| &row[2..6])
            .collect::<Vec<_>>(),
        ["1234", "1500"]
    );
    assert!(
        !String::from_utf8(folder.run("learn lengths.txt", "").stderr)
            .unwrap()
            .contains("as pairs")
    );
}
