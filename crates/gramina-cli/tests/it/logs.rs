//! Event logs through every command.

use serde_json::json;

use crate::common::Folder;

const NAMES: [&str; 8] =
    ["<script>", "a\"b, c", "{x} y", "a|b", "=1+1", "back\\slash", "bell\u{7}\u{1b}[31m", "ε"];

#[test]
fn awkward_names_survive_and_stay_text() {
    let event = |case: usize, name: &str| {
        format!("{}\n", json!({"case": format!("<{case}>\u{1b}"), "activity": name}))
    };
    let log: String =
        NAMES.iter().flat_map(|name| (0..40).map(move |case| event(case, name))).collect();
    let folder = Folder::with(&[("log.jsonl", &log), ("short.jsonl", &event(0, NAMES[0]))]);
    let mut shown = folder.ok("learn log.jsonl -o m.json -o m.svg -o m.html -o m.csv -o m.att -o m.dot -o m.prism -o m.regex");
    folder.ok("sample m.json -n 200 -o drawn");
    folder.ok("learn drawn -o again.json");
    assert_eq!(folder.json("info again.json")["alphabet"], folder.json("info m.json")["alphabet"]);
    folder.ok("export m.json --as dfa -o dfa.json");
    for export in ["m.att", "m.regex"] {
        assert_eq!(
            folder.json(&format!("compare dfa.json {export}"))["equivalent"],
            true,
            "{export}"
        );
    }

    let finding = folder.json("detect m.json short.jsonl");
    assert_eq!(
        (&finding["id"], &finding["anomalous"], &finding["position"]),
        (&json!("<0>\u{1b}"), &json!(true), &json!(2))
    );
    assert_eq!(finding["expected"][0]["symbol"], NAMES[1]);
    shown +=
        &(folder.ok("detect m.json short.jsonl") + &folder.ok("predict m.json log.jsonl --next"));
    for text in ["svg", "html", "csv", "att", "dot", "prism", "regex"]
        .map(|to| folder.read(&format!("m.{to}")))
        .iter()
        .chain([&shown])
    {
        assert!(!text.contains(['\u{7}', '\u{1b}']), "{text}");
    }
    assert!(
        !folder.read("m.svg").contains("<script")
            && folder.read("m.html").matches("<script").count() == 2
    );
    assert!(folder.read("m.csv").contains(",'=1+1,"));
}

#[test]
fn typed_lines_may_hold_names_with_spaces() {
    let folder = Folder::with(&[("log.csv", "case,activity\n1,log in\n1,log\n1,log out\n")]);
    folder.ok("learn log.csv --method pta -o m.json");
    assert_eq!(
        folder.pipe("predict m.json", "log in log log out\nlog in, log, log out\nlog in\n"),
        "1\taccept\n2\taccept\n3\treject\n"
    );
}

#[test]
fn a_large_model_is_drawn_in_part_and_says_so() {
    let folder = Folder::with(&[]);
    folder.ok("export (a|b)*a(a|b){7} -o m.svg -o again.svg");
    assert!(folder.read("m.svg").contains("of 256 states and 40 of 512 edges"));
    assert_eq!(folder.read("m.svg"), folder.read("again.svg"));
}

#[test]
fn a_model_remembers_the_columns_that_were_named() {
    let log = "who,activity,resource\n1,a,bob\n1,b,ann\n";
    let folder = Folder::with(&[("log.csv", log)]);
    folder.ok("learn log.csv --case-column who --symbol-column resource --method pta -o m.json");
    assert_eq!(folder.pipe("predict m.json", log), "1\taccept\n");
    assert_eq!(folder.pipe("predict m.json", "case,activity\n7,bob\n7,ann\n"), "7\taccept\n");
}

#[test]
fn a_missing_label_is_not_a_class() {
    let folder = Folder::with(&[("x.csv", "sequence,target\nab,1\nb,0\naa,N/A\n")]);
    folder.ok("learn x.csv -o m.json");
    assert_eq!(folder.json("info m.json")["labels"], json!(["0", "1"]));
}

#[test]
fn drawn_strings_read_back_as_the_same_symbols() {
    let folder = Folder::with(&[
        ("words", "[\"login\"]\n[\"logout\"]\n"),
        ("spaces", "[\"a\", \" \", \"b\"]\n"),
    ]);
    for name in ["words", "spaces"] {
        folder.ok(&format!("learn {name} --method pta -o m.json"));
        folder.ok("sample m.json -n 20 -o drawn");
        folder.ok("learn drawn --method pta -o again.json");
        assert_eq!(folder.json("compare m.json again.json")["equivalent"], true);
    }
}
