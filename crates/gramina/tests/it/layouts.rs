//! Tables and logs in their less usual layouts, and the options that describe them.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, RecordBatch, StringArray, TimestampMillisecondArray};
use gramina::read::{Input, ReadOptions};
use parquet::arrow::ArrowWriter;
use serde_json::{Value, json};

use crate::tables::{fails, given, read, read_with};

#[track_caller]
fn read_as(reading: Value, name: &str, bytes: impl Into<Vec<u8>>) -> Vec<String> {
    read_with(name, bytes, &given(reading)).unwrap()
}

#[track_caller]
fn refused(reading: Value, name: &str, text: &str, part: &str) {
    let message = read_with(name, text, &given(reading)).unwrap_err().to_string();
    assert!(message.contains(part), "{message}");
}

/// A log with one trace, whose events have these attributes.
pub fn xes(head: &str, events: &[&[(&str, &str)]]) -> String {
    let attribute =
        |(key, value): &(&str, &str)| format!(r#"<string key="{key}" value="{value}"/>"#);
    let event = |all: &&[(&str, &str)]| {
        format!("<event>{}</event>", all.iter().map(attribute).collect::<String>())
    };
    let id = attribute(&("concept:name", "1"));
    format!("<log>{head}<trace>{id}{}</trace></log>", events.iter().map(event).collect::<String>())
}

#[test]
fn times_in_any_spelling_or_number_of_columns_order_events() {
    let tables = [
        ("time", "20240325-22:15:29:106", "20240325-22:15:29:98"),
        (
            "time",
            "Mon Mar 25 2024 14:05:09 GMT+0100 (CET)",
            "Mon Mar 25 2024 15:05:09 GMT+0300 (MSK)",
        ),
        ("date,hour", "2024-03-25,14:05", "2024-03-25,9:05"),
        ("date,hour", "2024-03-25,14", "2024-03-25,9"),
        ("Date,Time", "240302,100", "240301,235900"),
        ("Month,Date,Time", "Jul,1,00:01:00", "Jun,30,23:59:00"),
        ("Date,Day,Time", "Jul,1,00:01:00", "Jun,30,23:59:00"),
        ("year,month,day", "2024,10,1", "2024,9,30"),
        ("year,month,day,hour,minute,second", "2024,9,30,10,0,1", "2024,9,30,9,59,2"),
        ("timestamp_ms", "1700000000500", "1700000000050"),
        ("time", "\"Jan 10, 2011 @ 18:44:00.000\"", "\"Jan 10, 2011 @ 08:44:00.000\""),
        ("time", "01/02/26", "31/01/26"),
        ("EVENTTIME,_SORTING", "2024-03-25,30", "2024-03-25,20"),
        ("date,duration", "2024-03-26,00:01:00", "2024-03-25,00:02:00"),
    ];
    for (columns, later, earlier) in tables {
        let table = format!("case,activity,{columns}\n1,b,{later}\n1,a,{earlier}\n");
        assert_eq!(read("x.csv", table.as_str()), ["1 ×1: a|b"], "{table}");
    }
    let blank_first = "case,activity,logged\n2,a,\n1,b,2024-03-25 14:05\n1,a,2024-03-25 11:05\n";
    assert_eq!(read("x.csv", blank_first), ["2 ×1: a", "1 ×1: a|b"]);
}

#[test]
fn a_mostly_blank_date_is_not_the_time() {
    for table in [
        "case,activity,refunded\n1,a,\n1,b,2024-01-01\n1,c,\n",
        "case,activity,step,due\n1,b,2,2024-01-01\n1,c,3,\n1,a,1,\n",
        "case,activity,date,slot\n1,a,2024-01-01,\n1,b,2024-01-01,14:30\n1,c,2024-01-01,\n",
    ] {
        assert_eq!(read("x.csv", table), ["1 ×1: a|b|c"], "{table}");
    }
    let late =
        format!("case,activity,logged\n{}{}", "1,a,\n".repeat(100), "2,a,2024-01-01\n".repeat(300));
    fails("x.csv", &late, &["later ones \"logged\"", "`time_column`"]);
}

#[test]
fn the_order_of_a_date_is_obeyed_in_every_spelling() {
    let orders = [
        ("year-first", "26/02/01", "26/01/31"),
        ("year-first", "26.02.01", "26.01.31"),
        ("month-first", "04.03.2024", "03.04.2024"),
        ("day-first", "1022026", "31012026"),
    ];
    let table = |later, earlier| format!("case,activity,time\n1,b,{later}\n1,a,{earlier}\n");
    for (order, later, earlier) in orders {
        assert_eq!(
            read_as(json!({"dates": order}), "x.csv", table(later, earlier)),
            ["1 ×1: a|b"],
            "{later}"
        );
    }
    fails("x.csv", &table("26/02/01", "26/01/31"), &["`dates: year-first`"]);
}

#[test]
fn a_format_reads_any_other_spelling() {
    let table = "case,activity,time\n1,b,02|03|24 9h\n1,a,01|03|24 17h\n";
    fails("x.csv", table, &["line 2", "`time_format`"]);
    assert_eq!(read_as(json!({"time_format": "%d|%m|%y %Hh"}), "x.csv", table), ["1 ×1: a|b"]);
    refused(json!({"time_format": "%Y"}), "x.csv", table, "does not fit");
}

#[test]
fn the_times_of_events_are_kept() {
    let log = "case,activity,time\n1,b,1970-01-02 00:00:00.5\n1,a,1970-01-01 00:01\n";
    let mut times = Vec::new();
    let input = Input::new(&ReadOptions::default()).reader("x.csv", log.as_bytes());
    let keep = |record: gramina::Record<'_>| {
        times.extend_from_slice(record.times);
        Ok(())
    };
    input.read(keep).unwrap();
    assert_eq!(times, [60.0, 86_400.5]);
}

#[test]
fn several_columns_make_one_case_symbol_or_string() {
    let log = "host,pid,verb,code\na+,b,get,200\na,+b,put,500\na+,b,get,404\n";
    let columns = json!({"columns": {"case": ["host", "pid"], "symbol": ["verb", "code"]}});
    assert_eq!(read_as(columns, "x.csv", log), ["a++b ×1: get+200|get+404", "a++b ×1: put+500"]);
    let wide = "id,t1,t2,t3\n1,at school,work,work\n2,work,NA,\n";
    fails("x.csv", wide, &["first..last"]);
    for sequence in [json!("t1..t3"), json!(["t1", "t2", "t3"])] {
        let rows = read_as(json!({"columns": {"sequence": sequence}}), "x.csv", wide);
        assert_eq!(rows, ["1 ×1: at school|work|work", "2 ×1: work"]);
    }
}

#[test]
fn a_table_without_a_header_loses_no_row() {
    assert_eq!(read("x.tsv", "ab\tTRUE\ntext\tFALSE\n"), ["1 TRUE×1: ab", "2 FALSE×1: text"]);
    assert_eq!(
        read("input", "yes,abb\nno,ba\nno,a\n"),
        ["1 yes×1: abb", "2 no×1: ba", "3 no×1: a"]
    );
    let numbered = json!({"header": false, "columns": {"case": "1", "symbol": "3"}});
    assert_eq!(read_as(numbered, "input", "7;x;b;2024-01-02\n7;x;a;2024-01-01\n"), ["7 ×1: a|b"]);
    assert_eq!(
        read_as(json!({"delimiter": "^"}), "input", "case^activity\n1^a,b\n"),
        ["1 ×1: a,b"]
    );
}

#[test]
fn nested_fields_are_columns_from_the_line_that_first_has_them() {
    let log = r#"{"@timestamp": 2, "event": {"action": "done"}, "trace": {"id": "a"}}
        {"@timestamp": 1, "event": {"action": "start"}, "trace": {"id": "a"}, "user": {"kind": "bot"}}"#;
    assert_eq!(read("x.jsonl", log), ["a ×1: start|done"]);
    assert_eq!(
        read_as(json!({"columns": {"label": "user.kind"}}), "x.jsonl", log),
        ["a bot×1: start|done"]
    );
    refused(json!({"columns": {"label": "user.knid"}}), "x.jsonl", log, "no column is called");
    let mixed = "{\"id\": 1, \"activity\": \"a\"}\n{\"id\": 1, \"case\": 2, \"activity\": \"b\"}\n";
    fails("x.jsonl", mixed, &["line 1", "no case"]);
}

#[test]
fn marks_of_missing_values_and_totals_are_told_from_activities() {
    let log = "case,activity\n1,a\n1,NA\n";
    fails("x.csv", log, &["line 3", "no activity", "`missing: none`"]);
    assert_eq!(read_as(json!({"missing": "none"}), "x.csv", log), ["1 ×1: a|NA"]);
    assert_eq!(read("x.csv", "sequence\nNA\n"), ["2 ×1: NA"]);
    assert_eq!(read("x.csv", "activity,case\nScan,1\nTotal,1\n"), ["1 ×1: Scan|Total"]);
    fails("x.csv", "activity,case\nScan,1\nPay,1\nTotal,2\n", &["totals"]);
}

#[test]
fn an_encoding_is_given_or_declared() {
    let latin = |text: &str| -> Vec<u8> { text.chars().map(|c| c as u8).collect() };
    let table = latin("case;activity\n1;Prüfen\n");
    let message =
        read_with("x.csv", table.clone(), &ReadOptions::default()).unwrap_err().to_string();
    assert!(message.contains("`encoding: windows-1252`"), "{message}");
    assert_eq!(read_as(json!({"encoding": "cp1252"}), "x.csv", table), ["1 ×1: Prüfen"]);
    let log = xes("", &[&[("concept:name", "Prüfen")]]);
    assert_eq!(
        read("x.xes", latin(&format!("<?xml version='1.0' encoding='ISO-8859-1'?>{log}"))),
        ["1 ×1: Prüfen"]
    );
    let marked = "\u{feff}case;activity\n1;Prüfen\n";
    assert_eq!(read_as(json!({"encoding": "latin1"}), "x.csv", marked), ["1 ×1: Prüfen"]);
}

#[test]
fn xes_has_defaults_classifiers_and_unknown_times() {
    let head = r#"<global scope="event"><string key="concept:name" value="Unnamed"/></global>
        <classifier name="Who" keys="concept:name 'the team'"/>"#;
    let first =
        [("concept:name", "a"), ("the team", "x"), ("time:timestamp", "2024-05-04T23:00:00Z")];
    let log = xes(head, &[&first, &[("the team", "y"), ("time:timestamp", "?")]]);
    assert_eq!(
        read("x.xes", log.replace("</log>", "<trace/></log>")),
        ["1 ×1: a|Unnamed", "2 ×1: "]
    );
    assert_eq!(
        read_as(json!({"columns": {"symbol": "Who"}}), "x.xes", log.as_str()),
        ["1 ×1: a+x|Unnamed+y"]
    );
    refused(
        json!({"columns": {"time": "tiem"}}),
        "x.xes",
        &log,
        "no event has an attribute \"tiem\"",
    );
    refused(json!({"columns": {"case": "nmae"}}), "x.xes", &log, "no trace has");
}

#[test]
fn attributes_and_comments_are_not_symbols() {
    assert_eq!(
        read("x.dat", "2 2:d/size\n1 2 a:0.5 b:0.7\n0 1 a:0.1\n"),
        ["2 1×1: a|b", "3 0×1: a"]
    );
    assert_eq!(read("x.dat", "2 2\n1 1 a:b\n0 1 c\n")[0], "2 1×1: a:b");
    assert_eq!(read("input", ">a\nAC\n# more\n>b\ngg\n"), ["a ×1: AC", "b ×1: GG"]);
    let sized = read_as(json!({"columns": {"count": "size"}}), "x.fasta", ">a;size=500;\nAC\n");
    assert_eq!(sized, ["a;size=500; ×500: AC"]);
}

#[test]
fn an_option_that_does_not_apply_is_refused() {
    let log = "case,activity\n1,a\n";
    let cases = [
        (json!({"delimiter": ";"}), "x.jsonl", "[\"a\"]\n", "`delimiter` does not apply"),
        (json!({"delimiter": ";;"}), "x.csv", log, "one ASCII character"),
        (json!({"encoding": "klingon"}), "x.csv", log, "`encoding` is"),
        (json!({"dates": "day-first"}), "x.txt", "ab\n", "`dates` is for events"),
        (json!({"cases": "join"}), "x.csv", "sequence\nab\n", "`cases` is for events"),
        (json!({"lifecycle": "complete"}), "x.csv", log, "no event has a lifecycle"),
        (json!({"columns": {"count": "case"}}), "x.csv", log, "`count_column` does not apply"),
        (
            json!({"columns": {"sequence": "s"}}),
            "x.xes",
            "<log/>",
            "`sequence_column` does not apply",
        ),
        (json!({"columns": {"time": "t"}}), "x.fasta", ">a\nAC\n", "`time_column` is for events"),
        (json!({"separator": ","}), "x.csv", log, "`separator` does not apply"),
    ];
    for (reading, name, text, part) in cases {
        refused(reading, name, text, part);
    }
    assert_eq!(
        read_as(json!({"columns": {"label": "none"}}), "x.txt", "+ ab\n- b\n"),
        ["1 ×1: ab", "2 ×1: b"]
    );
}

#[test]
fn parquet_reads_as_its_table_does() {
    let columns: [(&str, ArrayRef); 3] = [
        ("case", Arc::new(Float64Array::from(vec![7.0, 7.0]))),
        ("activity", Arc::new(StringArray::from(vec![" b ", "a"]))),
        (
            "at",
            Arc::new(TimestampMillisecondArray::from(vec![1_700_000_000_500, 1_700_000_000_250])),
        ),
    ];
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    let bytes = writer.into_inner().unwrap();
    assert_eq!(read("input", bytes.clone()), ["7 ×1: a|b"]);
    let message = read_with("input", &bytes[..bytes.len() - 9], &ReadOptions::default())
        .unwrap_err()
        .to_string();
    assert!(message.contains("cannot read input as Parquet"), "{message}");
}
