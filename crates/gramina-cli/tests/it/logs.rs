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
    // An unknown name is one symbol too, so the rest of its string is read rightly.
    folder.ok("learn log.csv --method markov -o m.json");
    let rows = folder.pipe(
        "predict m.json",
        "log in, x, log out\nlog in, x y, log out\nlog in x y log out\nlog in, x\nlog in, x y\n",
    );
    let bits: Vec<&str> = rows.lines().map(|row| &row[2..]).collect();
    assert_eq!([bits[1], bits[2], bits[4]], [bits[0], bits[0], bits[3]]);
}

#[test]
fn a_large_model_is_drawn_in_part_and_says_so() {
    let folder = Folder::with(&[]);
    folder.ok("export (a|b)*a(a|b){7} -o m.svg -o again.svg");
    assert!(
        ["of 256 states and ", " of 512 transitions"]
            .iter()
            .all(|part| folder.read("m.svg").contains(part))
    );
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

/// An XES log of two like traces, whose events have a name, a team, a lifecycle and a falling time.
fn xes(events: &[(&str, &str, &str)]) -> String {
    let event = |(&(name, team, phase), at): (&(&str, &str, &str), u32)| {
        let keys = ["concept:name", "Team", "lifecycle:transition", "time:timestamp"];
        let values = [name, team, phase, &format!("2024-01-0{}", 9 - at)];
        let attribute = |(key, value)| format!(r#"<string key="{key}" value="{value}"/>"#);
        format!(
            "<event>{}</event>",
            keys.into_iter().zip(values).map(attribute).collect::<String>()
        )
    };
    let trace = format!("<trace>{}</trace>", events.iter().zip(0..).map(event).collect::<String>());
    format!("<log>{trace}{trace}</log>")
}

#[test]
fn a_model_reads_later_logs_as_it_read_its_own() {
    let log = xes(&[("Pack", "red", "start"), ("Pack", "blue", "complete")]);
    let folder =
        Folder::with(&[("log.xes", &log), ("half.xes", &xes(&[("Pack", "red", "start")]))]);
    for options in
        ["--symbol-column Team", "--time-column none", "--lifecycle complete", "--lifecycle ignore"]
    {
        folder.ok(&format!("learn log.xes {options} --method pta -o m.json"));
        assert_eq!(folder.ok("predict m.json log.xes"), "1\taccept\n1\taccept\n", "{options}");
    }
    folder.ok("learn log.xes --time-column none --method ktss -k 1 -o m.json");
    assert_eq!(folder.ok("predict m.json half.xes"), "1\taccept\n1\taccept\n");

    folder.write("odd.txt", "7^a^01|02|24\n7^b^02|01|24\n");
    let options = "--delimiter ^ --header no --case-column 1 --symbol-column 2 --time-column 3";
    folder.ok(&format!("learn odd.txt {options} --time-format %d|%m|%y --method pta -o m.json"));
    assert_eq!(folder.ok("predict m.json odd.txt"), "7\taccept\n");
    assert_eq!(folder.pipe("predict m.json", "b a\n"), "1\taccept\n");
}

#[test]
fn a_model_remembers_the_order_that_its_dates_showed() {
    let folder =
        Folder::with(&[("log.csv", "case,activity,time\n1,a,25/03/2026\n1,b,26/03/2026\n")]);
    folder.ok("learn log.csv --method pta -o m.json");
    let later = "case,activity,time\n1,b,01/02/2026\n1,a,02/01/2026\n";
    assert_eq!(folder.pipe("predict m.json", later), "1\taccept\n");
}

#[test]
fn a_model_of_format_1_reads_as_it_did() {
    let folder = Folder::with(&[("x.txt", "+ Pack Pack NA\n")]);
    folder.ok("learn x.txt --method pta -o m.json");
    let old = folder.read("m.json").replace(r#""version":2"#, r#""version":1"#);
    folder.write("old.json", &old.replace(r#""method""#, r#""columns":{"case":"who"},"method""#));
    let log = "who,activity,lifecycle\n1,Pack,start\n1,Pack,complete\n1,NA,complete\n";
    assert_eq!(folder.pipe("predict old.json", log), "1\t+\n");
}

#[test]
fn later_commands_join_cases_across_files() {
    let folder = Folder::with(&[
        ("1.csv", "case,activity,time\n7,a,2024-01-01 23:00\n7,b,2024-01-01 23:50\n"),
        ("2.csv", "case,activity,time\n"),
        ("3.csv", "case,activity,time\n7,c,2024-01-02 00:10\n"),
    ]);
    assert_eq!(folder.ok("predict regex:abc 3.csv 2.csv 1.csv"), "7\taccept\n");
}
