//! Raw lines to templates and cases.

use std::io::Cursor;

use gramina::read::{Input, ReadOptions};
use gramina::{Result, Split};

fn input(options: &ReadOptions, text: &str) -> Input<'static> {
    Input::new(options).reader("app.log", Cursor::new(text.to_owned()))
}

fn templates(text: &str) -> Vec<String> {
    let list = input(&ReadOptions::default(), text).templates().unwrap();
    list.counts.into_iter().map(|(template, _)| template).collect()
}

/// Each case's id, its symbols, and the seconds from its first event to its last.
fn cases(options: &ReadOptions, text: &str) -> Result<Vec<(String, Vec<String>, f64)>> {
    let mut cases = Vec::new();
    input(options, text).read(|record| {
        let symbols = record.text.symbols(Split::Words).map(String::from).collect();
        let seconds = record.times.last().map_or(0.0, |last| last - record.times[0]);
        cases.push((record.id.unwrap_or_default().to_owned(), symbols, seconds));
        Ok(())
    })?;
    Ok(cases)
}

/// Twenty cases of two lines, which overlap. `layout` has {m} for the message, {id}, and {s} for the second.
fn log(layout: &str) -> String {
    let line = |case: usize, second: usize, message: &str| {
        let line = layout.replace("{id}", &(7000 + case).to_string()).replace("{m}", message);
        line.replace("{s}", &format!("{second:02}")) + "\n"
    };
    let mut lines = Vec::new();
    for case in 0..20 {
        lines.push((2 * case, line(case, 2 * case, "Opened a new door at 10.0.0.7")));
        lines.push((2 * case + 3, line(case, 2 * case + 3, "Closed the door after 12 ms")));
    }
    lines.sort();
    lines.into_iter().map(|(_, line)| line).collect()
}

#[test]
fn every_layout_gives_the_same_cases() {
    for layout in [
        "2026-03-02 09:00:{s},123 INFO [main] app.Doors: {m} request={id}",
        "2026-03-02T09:00:{s}.5+01:00 host-1 doors[{id}]: {m}",
        "Mar  2 09:00:{s} gate doors[{id}]: {m}",
        "<34>1 2026-03-02T09:00:{s}Z gate doors {id} - - {m}",
        "[Mon Mar 02 09:00:{s} 2026] [notice] [{id}] {m}",
        "2026-03-02 09:00:{s} - doors - INFO - [req-{id}] {m}",
        "2026-03-02 09:00:{s}.000 | INFO     | doors:open:12 | job_{id} | {m}",
        "\x1b[32m25/03/2026 09:00:{s}\x1b[0m INFO {m} (session {id})",
        "I0302 09:00:{s}.000123 {id} doors.go:12] {m}",
        "03-02 09:00:{s}.100  {id}  12 D Doors: {m}",
        "260302 0900{s} 12 INFO app.Doors: {m} blk_{id}",
        "\x1b[2m2026-03-02T09:00:{s}Z\x1b[0m [\x1b[32minfo  \x1b[0m] {m} request_id={id}",
        "request_id='{id}' event='{m}' level='info' timestamp='2026-03-02T09:00:{s}Z'",
        "17724420{s}.25 INFO {m} trace_id={id}",
        r#"time="2026-03-02T09:00:{s}Z" level=info msg="{m}" request_id={id} bytes=7"#,
        r#"{"ts":17724420{s}000,"level":"info","msg":"{m}","ctx":{"requestId":"{id}"}}"#,
        r#"{"log":"2026-03-02 09:00:{s} INFO doors: {m} order={id}\n","time":"2026-03-02T09:00:{s}Z"}"#,
    ] {
        let cases = cases(&ReadOptions::default(), &log(layout)).expect(layout);
        assert_eq!(cases.len(), 20, "{layout}");
        let (id, symbols, seconds) = &cases[19];
        assert!(id.ends_with("7019") && *seconds == 3.0, "{layout}: {id} {seconds}");
        for (symbol, words) in
            symbols.iter().zip(["Opened a new door at <*>", "Closed the door after <*>"])
        {
            assert!(symbol.starts_with(words), "{layout}: {symbol}");
        }
    }
}

#[test]
fn names_are_values_and_steps_are_not() {
    let lines = |messages: Vec<String>| -> String {
        let line = |message: &String| format!("2026-03-02 09:00:00 INFO {message}\n").repeat(5);
        messages.iter().map(line).collect()
    };
    let with =
        |form: &str, words: &str| words.split(' ').map(|word| form.replace('%', word)).collect();
    for form in [
        "Sent the mail for % today",
        "Welcome back user %",
        "Welcome back user [%]",
        "Saw 'O'%' today",
        "Found it owner=% today",
        "Read '%' at last",
    ] {
        let found = templates(&lines(with(form, "ann bob cy ahmed")));
        assert!(found.len() == 1 && !found[0].contains("ann"), "{found:?}");
    }
    for (form, words) in [
        ("Running the step % now", "validate price reserve charge ship notify"),
        ("The machine has % again", "started paused resumed stopped"),
        ("Saw a user % event", "login logout"),
        ("Job is over status=%", "ok failed"),
    ] {
        assert_eq!(templates(&lines(with(form, words))).len(), words.split(' ').count(), "{form}");
    }
    assert_eq!(templates(&lines(with("Logged in as % Wong", "Ann Bob"))), ["Logged in as <*>"]);
    for form in ["% logged in today", "Gave the key to % today"] {
        assert_eq!(
            templates(&lines(with(form, "ann bob cy di eve flo gus hal"))).len(),
            1,
            "{form}"
        );
    }
    let name = |number: u32| -> String {
        number.to_string().bytes().map(|digit| char::from(digit + b'g' - b'0')).collect()
    };
    let pairs = (100..140)
        .map(|number| format!("{} has written to {} again", name(number), name(7 * number)));
    assert_eq!(templates(&lines(pairs.collect())), ["has written to <*> again"]);
}

#[test]
fn stack_traces_titles_and_bad_bytes_change_nothing() {
    let clean = log("2026-03-02 09:00:{s} INFO req-{id} {m}");
    let trace = " ms\njava.io.IOException: gone\n\tat a.B.c(B.java:1)\n\tat a.B.d(B.java:2)\nCaused by: x\n\n";
    let options = ReadOptions::default();
    let expected = cases(&options, &clean).unwrap();
    for dirty in [
        clean.replace(" ms\n", trace),
        format!("Log of the doors\n\n{clean}"),
        clean.replace('\n', "\r\n"),
        clean.repeat(2),
        format!("0000-00-00 00:00:00 INFO req-0000 Opened a new door at 10.0.0.7\n{clean}"),
    ] {
        assert_eq!(cases(&options, &dirty).unwrap(), expected);
    }
    let mut bytes = clean.replace("10.0.0.7", "10.0.0.#").into_bytes();
    for byte in bytes.iter_mut().filter(|byte| **byte == b'#') {
        *byte = 0xff;
    }
    let list = Input::new(&options).reader("app.log", Cursor::new(bytes)).templates().unwrap();
    assert_eq!((list.counts.len(), list.lines.len()), (2, 40));
}

#[test]
fn a_case_may_pass_midnight_and_the_new_year() {
    let mut options = ReadOptions::default();
    options.reading.case_pattern = Some(r"job (\d+)".into());
    for [first, second] in [["23:59:59", "00:00:01"], ["Dec 31 23:59:59", "Jan  1 00:00:01"]] {
        let text = format!("{first} INFO job 1 starts\n{second} INFO job 1 ends\n");
        assert_eq!(cases(&options, &text).unwrap()[0].2, 2.0, "{first}");
    }
}

#[test]
fn a_log_without_an_id_is_asked_about_and_can_be_cut_by_time() {
    let text = log("2026-03-02 09:00:{s} INFO {m}");
    let mut options = ReadOptions::default();
    let message = cases(&options, &text).unwrap_err().to_string();
    assert!(message.contains("case_pattern") && message.contains("window"), "{message}");
    options.reading.window = Some("20s".into());
    let ids: Vec<String> = cases(&options, &text).unwrap().into_iter().map(|(id, ..)| id).collect();
    assert_eq!(ids, ["2026-03-02T09:00:00", "2026-03-02T09:00:20", "2026-03-02T09:00:40"]);
}

#[test]
fn lines_without_an_id_are_counted() {
    let text =
        log("2026-03-02 09:00:{s} INFO req-{id} {m}") + "2026-03-02 09:00:59 INFO All is well\n";
    let summary = input(&ReadOptions::default(), &text).read(|_| Ok(())).unwrap();
    assert!(summary.notes[0].spelled(|_| String::new()).contains("1 of 41 lines"));
}

#[test]
fn a_raw_log_does_not_mix_with_a_table() {
    let text = log("2026-03-02 09:00:{s} INFO req-{id} {m}");
    let both =
        input(&ReadOptions::default(), &text).reader("more.csv", "case,activity\n1,a\n".as_bytes());
    assert!(both.read(|_| Ok(())).unwrap_err().to_string().contains("others are csv"));
}

#[test]
fn a_request_keeps_its_resource_and_its_failure() {
    let line = |(path, status)| {
        format!(
            "10.0.0.1 - - [02/Mar/2026:09:00:00 +0000] \"GET {path} HTTP/1.1\" {status} 12 \"-\" \"curl/8\"\n"
        )
    };
    let requests =
        [("/items/1", 200), ("/items/2", 304), ("/items/3", 503), ("/api/v2/users/ann?key=x", 200)];
    assert_eq!(
        templates(&requests.map(line).concat()),
        ["GET /items <*>", "GET /items <*> 5xx", "GET /users <*>"]
    );
}

#[test]
fn a_followed_log_passes_a_day_in_either_order_of_dates() {
    for dates in [["03/02", "04/02", "13/02"], ["02/03", "02/04", "02/13"]] {
        let rows: String = dates.map(|date| format!("1,Pay,{date}/2026 09:00\n")).concat();
        let mut days = Vec::new();
        let table = Input::new(&ReadOptions::default())
            .reader("t.csv", Cursor::new(format!("case,activity,time\n{rows}")));
        let followed = table.follow(|event| {
            days.push(event.seconds.unwrap() / 86_400.0);
            Ok(())
        });
        followed.unwrap();
        assert_eq!([days[1] - days[0], days[2] - days[0]], [1.0, 10.0], "{dates:?}");
    }
}
