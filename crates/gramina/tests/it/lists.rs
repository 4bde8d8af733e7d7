//! How plain strings split: at separators, into words, or into characters.

use gramina::read::{Format, Input, ReadOptions};
use gramina::{Model, Sample, Split};
use serde_json::json;

use crate::tables::{fails, given, read, read_with};

const LISTS: &str = "open,read file,close\nopen,close,\nopen,read file,read file\nclose\n";
const SYMBOLS: [&str; 4] = [
    "1 ×1: open|read file|close",
    "2 ×1: open|close",
    "3 ×1: open|read file|read file",
    "4 ×1: close",
];

#[test]
fn lists_of_names_split_at_any_usual_separator() {
    for separator in [",", ", ", ";", "|", " -> ", " > ", ">", "→", " => ", "-->"] {
        assert_eq!(read("x.txt", LISTS.replace(',', separator)), SYMBOLS, "{separator}");
    }
    let table = "sequence,count\n\"up,up,down\",2\n\"up,down\",1\n";
    assert_eq!(read("x.csv", table), ["2 ×2: up|up|down", "3 ×1: up|down"]);
    assert_eq!(
        read("x.txt", "5,22,5\n5,9\n22,5,9\n"),
        ["1 ×1: 5|22|5", "2 ×1: 5|9", "3 ×1: 22|5|9"]
    );
}

#[test]
fn lists_as_programs_print_them_lose_their_brackets_and_quotes() {
    for text in [
        "[5, 22]\n[7]\n[]\n",
        "['5', '22']\n['7']\n[]\n",
        "[ 5 22]\n[7]\n[]\n",
        "('5', '22')\n('7',)\nε\n",
    ] {
        assert_eq!(read("x.txt", text), ["1 ×1: 5|22", "2 ×1: 7", "3 ×1: "], "{text}");
    }
    assert_eq!(
        read("x.txt", "['pay, then go' \"it's\"]\n['a' 'b']\n")[0],
        "1 ×1: pay, then go|it's"
    );
}

#[test]
fn a_printed_space_is_a_symbol() {
    assert_eq!(read("x.txt", "['a', ' ', 'b']\n")[0], "1 ×1: a| |b");
}

#[test]
fn lists_after_many_plain_strings_are_not_missed() {
    fails("x.txt", &("open\n".repeat(1_000) + &LISTS.repeat(500)), &["line 1001", "may be lists"]);
}

#[test]
fn other_commas_and_brackets_are_symbols() {
    let texts = [
        "1,000\n1,000,000\n12\n",
        "Hi, world\nHi, there\nHi, world\n",
        "f(a,b)\nf(a,f(b,a))\na\n",
        "[ a b ]\n[ a ]\n[ b b ]\n",
        "yes, it is\nno, not at all\nwell, perhaps, later\n",
    ];
    for text in texts {
        let first = text.lines().next().unwrap().replace(' ', "|");
        assert_eq!(read("x.txt", text)[0], format!("1 ×1: {first}"));
    }
}

#[test]
fn doubtful_lists_are_asked_about_and_the_answer_stands() {
    for text in [
        "a,b,a\nb,a\na,a\n",
        "a > b\nb > a\n",
        "up > up\nup > 100%\nup > down\n",
        "go on,stop\ngo on,wait\ngo on,stop\n",
    ] {
        fails("x.txt", text, &["line 1", "may be lists", "`separator: none`"]);
    }
    let with = |separator| {
        read_with("x.txt", "a,b\nb,a\n", &given(json!({"separator": separator}))).unwrap()
    };
    assert_eq!(with(",")[0], "1 ×1: a|b");
    assert_eq!(with("none")[0], "1 ×1: a,b");
    let as_lines = ReadOptions { format: Some(Format::Lines), ..ReadOptions::default() };
    assert_eq!(read_with("x.txt", LISTS, &as_lines).unwrap()[1], "2 ×1: open,close,");
    assert_eq!(read_with("x.csv", LISTS, &given(json!({"separator": ","}))).unwrap(), SYMBOLS);
}

#[test]
fn a_model_of_words_reads_lists_of_them() {
    let model = Model::load("regex:open read* close").unwrap();
    let options = ReadOptions::default().for_model(&model);
    assert_eq!(
        read_with("x.txt", "open > close\nopen other\n", &options).unwrap(),
        ["1 ×1: open|close", "2 ×1: open|other"]
    );
}

#[test]
fn a_stray_space_does_not_make_words_of_all_strings() {
    let mut strings: Vec<String> = (0..200).map(|number| format!("{number:b}")).collect();
    strings.push("10  1".into());
    let sample = Sample::unlabelled(&strings).unwrap();
    assert_eq!((sample.split(), sample.alphabet().len()), (Split::Chars, 3));
    assert!(
        sample
            .examples()
            .any(|example| sample.alphabet().spell(example.string, Split::Chars) == "10  1")
    );

    let message = Sample::unlabelled(&strings[190..]).unwrap_err().to_string();
    assert!(message.contains("line 11") && message.contains("`symbols: chars`"), "{message}");
    let events = ["open", "open", "open", "close", "open close"];
    assert_eq!(Sample::unlabelled(&events).unwrap().split(), Split::Words);
}

#[test]
fn a_guessed_separator_is_remembered() {
    let summary =
        Input::new(&ReadOptions::default()).reader("x", LISTS.as_bytes()).read(|_| Ok(())).unwrap();
    assert_eq!(summary.reading.separator.as_deref(), Some(","));
}
