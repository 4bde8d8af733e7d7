//! Tables, event logs and FASTA, as people save them.

use gramina::read::{Dates, Input, ReadOptions};
use gramina::{Result, Split};
use serde_json::{Value, json};

/// The options with this `Reading`.
pub fn given(reading: Value) -> ReadOptions {
    ReadOptions { reading: serde_json::from_value(reading).unwrap(), ..ReadOptions::default() }
}

/// Each record as `id label×count: symbols`.
pub fn read_with(
    name: &str,
    bytes: impl Into<Vec<u8>>,
    options: &ReadOptions,
) -> Result<Vec<String>> {
    let mut rows = Vec::new();
    Input::new(options).reader(name, std::io::Cursor::new(bytes.into())).read(|record| {
        let (id, symbols): (_, Vec<_>) = (
            record.id.map_or(record.place.line.to_string(), String::from),
            record.text.symbols(Split::Words).collect(),
        );
        rows.push(format!(
            "{id} {}×{}: {}",
            record.label.unwrap_or(""),
            record.count,
            symbols.join("|")
        ));
        Ok(())
    })?;
    Ok(rows)
}

#[track_caller]
pub fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Vec<String> {
    read_with(name, bytes, &ReadOptions::default()).unwrap()
}

#[track_caller]
pub fn fails(name: &str, text: &str, parts: &[&str]) {
    let message = read_with(name, text, &ReadOptions::default()).unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

const LOG: &str = "\
case,activity,timestamp
007,\"Pay, then \"\"ship\"\"\",2024-03-25T10:00:00+01:00
b,开始,2024-03-25T08:00:00Z
007,Open file,2024-03-25T09:30:00+01:00
b,Second,2024-03-25T08:00:00Z
007,Close,2024-03-25T05:00:00-05:00
";
const CASES: [&str; 2] = ["007 ×1: Open file|Pay, then \"ship\"|Close", "b ×1: 开始|Second"];

#[test]
fn a_log_reads_the_same_however_it_is_saved() {
    let with =
        |delimiter: &str| LOG.replace(", then", "§").replace(',', delimiter).replace('§', ", then");
    let utf16: Vec<u8> = [0xff, 0xfe]
        .into_iter()
        .chain(with("\t").encode_utf16().flat_map(u16::to_le_bytes))
        .collect();
    assert_eq!(read("log.txt", utf16), CASES);
    let variants = [
        LOG.into(),
        with(";"),
        with("|"),
        format!("sep=;\n{}", with(";")),
        format!("\u{feff}{}", LOG.replace('\n', "\r\n")),
        LOG.replace('\n', "\r"),
        LOG.trim_end().into(),
        LOG.replace("case,activity,timestamp", " Case ID , ACTIVITY,Time Stamp"),
        LOG.replace("case,activity,timestamp", "case:concept:name,concept:name,Zeitpunkt"),
        LOG.replace("b,", " b , "),
        format!("Export of orders, March\n\n,,\n{}", LOG.replace("\nb,S", "\n,,\n\nb,S")),
        LOG.replace("\nb,S", "\ncase,activity,timestamp\nb,S"),
        LOG.replace('\n', ",\n"),
        LOG.replace("2024-03-25T", "25/03/2024 "),
        LOG.replace("2024-03-25T", "25 Mar 2024 "),
        LOG.replace("timestamp", "time,date")
            .replace("2024-03-25T", "")
            .replace(":00\n", ":00,3/25/24\n")
            .replace("Z\n", "Z,3/25/24\n"),
    ];
    for variant in variants {
        assert_eq!(read("log.csv", variant.as_str()), CASES, "{variant}");
        assert_eq!(read("standard input", variant.as_str()), CASES, "{variant}");
    }
}

#[test]
fn the_same_log_as_json_and_as_xes() {
    let json = r#"{"case": "007", "activity": "Pay, then \"ship\"", "time": 20}
        {"case": "b", "activity": "开始", "time": 5, "extra": [1]}
        {"time": 9.5, "case": "007", "activity": "Open file"}
        {"case": "b", "activity": "Second", "time": 5}
        {"case": "007", "activity": "Close", "time": 100}"#;
    assert_eq!(read("input", json), CASES);
    let event = |name: &str, time: &str| {
        format!(
            r#"<event><date key="time:timestamp" value="2024-03-25T{time}"/><string key="concept:name" value="{name}"><string key="concept:name" value="nested"/></string></event>"#
        )
    };
    let xes = format!(
        r#"<?xml version="1.0"?><log><global scope="event"><string key="concept:name" value="?"/></global>
        <trace>{}{}{}<string key="concept:name" value="007"/></trace>
        <trace><string key="concept:name" value="b"/>{}{}</trace></log>"#,
        event("Pay, then &quot;ship&quot;", "10:00:00+01:00"),
        event("Open file", "09:30:00+01:00"),
        event("Close", "05:00:00-05:00"),
        event("开始", "08:00:00Z"),
        event("Second", "08:00:00Z"),
    );
    assert_eq!(read("input", xes.as_str()), CASES);
    fails("log.xes", &xes[..xes.len() - 6], &["line 4", "ends in the middle"]);
    fails("log.xes", &xes.replace("Close", ""), &["line 2", "no \"concept:name\""]);
    fails("log.xes", &format!("<log>{}", "<a>".repeat(200)), &["nested more than"]);
}

#[test]
fn rows_of_strings_keep_their_labels_counts_and_lines() {
    let table = "Label;Sequence;Count\r\n\r\nyes;a b;2\r\n\"no\";\"b\r\na\";1\r\nno;;3\r\n";
    assert_eq!(read("input", table), ["3 yes×2: a|b", "4 no×1: b|a", "6 no×3: "]);
    let json =
        "{\"id\": 12345678901234567890123, \"sequence\": [\"a b\", 7], \"label\": true}\n[\"x\"]";
    assert_eq!(read("input", json), ["12345678901234567890123 true×1: a b|7", "2 ×1: x"]);
    assert_eq!(
        read("input", "; note\n>one [label=two words] x\nac gt\n\nAC*\n>two label=b\nG\n"),
        ["one two words×1: ACGTAC", "two b×1: G"]
    );
    assert_eq!(read("input", "id,symb,type\n1,a,0\n1,b,0\n"), ["1 0×1: a|b"]);
}

#[test]
fn plain_lines_are_not_taken_for_tables() {
    for text in [
        "a,b\n,a,\n",
        "text\ncase\nword\n",
        "[[]]\n[]\n",
        "{}\n{{}}\n",
        "><\n<>\n",
        "<a></a>\n<b>\n",
    ] {
        assert_eq!(read("input", text)[0], format!("1 ×1: {}", text.lines().next().unwrap()));
    }
}

#[test]
fn doubts_name_the_option_that_settles_them() {
    let dates = "case,activity,date\n1,a,01/02/2024\n1,b,02/01/2024\n";
    fails("x.csv", dates, &["line 2", "01/02/2024", "`dates: day-first`"]);
    for (order, expected) in [(Dates::DayFirst, "1 ×1: b|a"), (Dates::MonthFirst, "1 ×1: a|b")] {
        assert_eq!(read_with("x.csv", dates, &given(json!({"dates": order}))).unwrap(), [expected]);
    }
    assert_eq!(read("x.csv", format!("{dates}2,c,01/13/2024\n"))[0], "1 ×1: a|b");
    assert_eq!(read("x.csv", dates.replace("02/01", "01/03")), ["1 ×1: a|b"]);
    fails("x.csv", &format!("{dates}2,c,01/13/2024\n2,d,13/01/2024\n"), &["line 5", "line 4"]);

    let two = "case,activity,start time,end time\n1,a,1,9\n1,b,2,3\n";
    fails("x.csv", two, &["\"start time\", \"end time\"", "`time_column`"]);
    assert_eq!(
        read_with("x.csv", two, &given(json!({"columns": {"time": "End Time"}}))).unwrap(),
        ["1 ×1: b|a"]
    );
    fails("x.csv", "who,what\n1,a\n", &["\"who\", \"what\"", "`case_column`"]);
}

#[test]
fn no_event_is_dropped_or_misplaced_silently() {
    fails("x.csv", "case,activity\n1,a\n,b\n", &["line 3", "no case"]);
    fails("x.csv", "case,activity\n1,a\n1\n", &["line 3", "no activity"]);
    fails("x.csv", "case,activity\n1,a\n1,b,c\n", &["line 3", "3 cells"]);
    fails("x.csv", "case,activity\n1,\"a\n1,b\n", &["line 2", "never closed"]);
    fails("x.csv", "case,activity,time\n1,a,5\n1,b,\n", &["line 3", "no timestamp"]);
    fails("x.csv", "case,activity,time\n1,a,soon\n", &["line 2", "\"soon\""]);
    fails("x.csv", "case,activity,label\n1,a,x\n1,b,y\n", &["line 3", "second label"]);
    fails(
        "x.jsonl",
        "{\"case\": 1, \"activity\": \"a\"}\n{\"case\": 1, \"activity\": null}\n",
        &["line 2", "no activity"],
    );
    fails("x.jsonl", "{\"case\": 1, \"activity\": \"a\"}\n{\"case\": 1}\n", &["line 2"]);
}

#[test]
fn spellings_of_a_class_name_are_one_class() {
    let mut builder = gramina::SampleBuilder::new(None);
    let table = "label,text\nfare,a\nFare,b\nfare,c\nｆａｒｅ.,d\nAa,e\naa,f\n";
    let input = Input::new(&ReadOptions::default()).reader("x.csv", table.as_bytes());
    input.read(|record| builder.add(record)).unwrap();
    let sample = builder.finish().unwrap();
    assert_eq!(sample.classes().names(), ["fare", "Aa", "aa"]);
    assert_eq!((sample.strings_labelled(Some(0)), sample.classes().class("FARE")), (4, Some(0)));
}

#[test]
fn events_are_ordered_by_the_right_column_or_not_at_all() {
    let ordered = [
        "case,activity,created_at\n1,b,1700000500\n1,a,1700000000\n",
        "case,activity,day,time\n1,b,2,09:00\n1,a,1,17:00\n",
        "case,seq,activity\n1,2,b\n1,1,a\n",
        "case,activity,date,time\n1,b,20260102,09:00\n1,a,20260101,17:00\n",
        "|case|activity|\n|---|---|\n|1|a|\n|1|b|\n",
    ];
    for table in ordered {
        assert_eq!(read("x.csv", table), ["1 ×1: a|b"], "{table}");
    }
    fails("x.csv", "case,activity,time\n1,a,26-01-31\n1,b,26-02-01\n", &["`dates: year-first`"]);
    fails(
        "x.csv",
        "case,activity,made,time\n1,a,2026-01-01 09:00,35\n",
        &["\"time\", \"made\"", "`time_column`"],
    );
    fails("x.csv", "case,activity,time\n1,a,23:59\n1,b,00:01\n", &["midnight"]);
    fails("x.csv", "case,activity,time\n1,a,25.03\n1,b,01.04\n", &["days and months"]);
    for [a, b] in [["01.03", "25.03"], ["25.03", "26.04"], ["10.04", "25.030"], ["10.40", "25.03"]]
    {
        assert_eq!(read("x.csv", format!("case,activity,time\n1,b,{b}\n1,a,{a}\n")), ["1 ×1: a|b"]);
    }
}

#[test]
fn what_only_looks_like_data_is_refused() {
    fails("x.csv", "text,label\n\"5 inch,a\nfoo,b\n\"bar\",c\n", &["line 2", "runs on"]);
    assert_eq!(read("x.csv", "text,label\n\"Well, yes,\nso, no\",a\n").len(), 1);
    fails("x.csv", "sequence,count\nab,3\nba,2\nTotal,5\n", &["line 4", "totals"]);
    fails("x.csv", "id,patient,event\n1,u,a\n2,u,b\n3,v,a\n", &["\"id\"", "`case_column`"]);
    fails(
        "input",
        "Ticket,Step,When\n1,a,2026-01-01\n1,b,2026-01-02\n",
        &["line 1", "add a header"],
    );
    fails("input", "@r1\nACGT\n+\nIIII\n", &["FASTQ"]);
}

#[test]
fn a_row_of_data_is_not_taken_for_the_header() {
    fails("x.csv", "phrase,kind\nab,x\ntext,y\nba,x\n", &["line 1", "\"phrase\", \"kind\""]);
    assert_eq!(read("x.csv", "apple\ntext\npear\n").len(), 3);
    assert_eq!(read("x.csv", "Export\ntext,kind\nab,x\n"), ["3 ×1: ab"]);
}

#[test]
fn a_header_or_a_title_is_not_taken_for_a_string() {
    fails("x.csv", "payload\nabb\nba\nbb\n", &["line 1", "\"payload\"", "`sequence_column`"]);
    fails("x.csv", "calls\nopen close\nopen read close\nopen read\n", &["\"calls\""]);
    fails("x.csv", "\"a b\"\n\"b a\"\n", &["line 1", "add a header"]);
    for title in ["# from Monday\n# run 4", "Strings:", "good strings", "Sequences"] {
        fails(
            "x.txt",
            &format!("{title}\nabb\nba\nbb\n"),
            &[&title[..8], "title", "`format: lines`"],
        );
    }
    fails("x.json", "{\"format\":\"gramina\",\"version\":1}", &["is a model"]);
    for strings in [
        "login logout\nopen close\nopen\nclose open\n",
        "read write\nopen\nopen\nopen\n",
        "#ffcc00\n#123456\n#654321\n#112233\n",
    ] {
        assert_eq!(read("x.txt", strings).len(), 4);
    }
    assert_eq!(read("x.csv", "abba\nab\nba\nbb\n").len(), 4);
}

#[test]
fn dates_without_a_year_order_events() {
    let log = "case,activity,logged\n1,b,Mar  1 08:00:00\n1,a,Feb 29 23:00:00\n";
    for log in [log.into(), log.replace("Mar  1", "03-01").replace("Feb 29", "02-29")] {
        assert_eq!(read("x.csv", log), ["1 ×1: a|b"]);
    }
    fails("x.csv", "case,activity,time\n1,a,Dec 31 23:00\n1,b,Jan 1 01:00\n", &["new year"]);
}
