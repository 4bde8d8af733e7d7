//! Inputs that arrive a little at a time.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc::channel;
use std::thread;
use std::time::Duration;

use crate::common::Folder;

/// Only a command that waits for more input takes this long.
const NEVER: Duration = Duration::from_secs(30);
/// Long enough for the command to pass on what it has.
const PAUSE: Duration = Duration::from_millis(150);

#[test]
fn each_string_is_answered_before_the_next_comes() {
    let folder = Folder::with(&[]);
    for (header, [first, second]) in [
        ("", ["ab\n", "b\r\n"]),
        ("\n\n\n", ["+ ab\n", "- b\n"]),
        ("id,sequence\n", ["x,ab\n", "y,b\n"]),
        ("", ["{\"sequence\": \"ab\"}\n", "{\"sequence\": \"b\"}\n"]),
    ] {
        let mut child = folder.command("predict regex:ab").spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, rows) = channel();
        thread::spawn(move || output.lines().try_for_each(|row| sender.send(row.unwrap())));
        input.write_all(header.as_bytes()).unwrap();
        for (line, label) in [(first, "accept"), (second, "reject")] {
            for half in [&line[..1], &line[1..]] {
                thread::sleep(PAUSE);
                input.write_all(half.as_bytes()).unwrap();
            }
            assert!(rows.recv_timeout(NEVER).expect(line).ends_with(label), "{line}");
        }
        drop(input);
        assert!(child.wait().unwrap().success());
        assert_eq!(rows.iter().count(), 0);
    }
}

#[cfg(unix)]
#[test]
fn a_pause_changes_nothing_in_packed_or_wide_text() {
    let folder = Folder::with(&[("t", &"ab\nb\n".repeat(300))]);
    let expected = folder.ok("predict regex:ab t");
    for pack in ["gzip -c t", "iconv -f utf-8 -t utf-16 t"] {
        let pieces = "head -c 1 p; sleep 0.1; tail -c +2 p | head -c 20; sleep 0.1; tail -c +22 p";
        let output = folder.shell(&format!("{pack} > p; ({pieces}) | gramina predict regex:ab"));
        assert_eq!(String::from_utf8(output.stdout).unwrap(), expected, "{pack}");
    }
}

#[test]
fn a_followed_log_is_answered_before_its_next_line_and_while_it_is_silent() {
    let line = |case, step| format!("2026-03-02 09:00:00 INFO req-{case} The door was {step}\n");
    let normal: String =
        (0..200).map(|case| line(case, "opened") + &line(case, "closed")).collect();
    let folder = Folder::with(&[("app.log", &normal)]);
    folder.ok("learn app.log -o model.json");
    folder.ok("detect model.json app.log --follow --check");

    let command = "detect model.json --follow --case-timeout 0.3s --check --json";
    let mut child = folder.command(command).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let output = BufReader::new(child.stdout.take().unwrap());
    let (sender, rows) = channel();
    thread::spawn(move || output.lines().try_for_each(|row| sender.send(row.unwrap())));
    for (text, reason) in [(line(1, "kicked"), "new-line"), (line(2, "opened"), "stalled")] {
        input.write_all(text.as_bytes()).unwrap();
        let row = rows.recv_timeout(NEVER).expect(reason);
        assert!(row.contains(reason) && row.contains(text.trim()), "{row}");
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
