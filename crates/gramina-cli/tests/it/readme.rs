//! The README's commands work, and print what it shows.

use crate::common::Folder;

const README: &str = include_str!("../../../../README.md");

#[test]
fn the_readme_is_true() {
    let folder = Folder::with(&[
        ("multiples-of-three.txt", include_str!("../../../../examples/multiples-of-three.txt")),
        ("visits.txt", include_str!("../../../../examples/visits.txt")),
    ]);
    let (mut shown, mut run) = (0, 0);
    for line in README.replace("examples/", "").lines() {
        let line = line.split('#').next().unwrap();
        let (input, line) = line
            .strip_prefix("echo \"")
            .and_then(|rest| rest.split_once("\" | "))
            .unwrap_or(("", line));
        if let Some(arguments) = line.strip_prefix("cargo run --release -- ") {
            let output = folder.ok(arguments);
            assert!(README.contains(&output), "{output}");
            shown += 1;
        } else if let Some(arguments) =
            line.strip_prefix("gramina ").filter(|rest| rest.contains(".json"))
        {
            assert!(!folder.pipe(arguments, input).is_empty());
            run += 1;
        }
    }
    assert!(shown > 0 && run > 0);
}
