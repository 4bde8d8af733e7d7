//! Every command in a `console` block of the docs works, and prints what the page shows. A line
//! with `…` stands for the rest of the output.

use std::fs;
use std::path::Path;

use crate::common::Folder;

#[test]
fn the_docs_are_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut commands = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let (folder, text) = (Folder::with(&[]), fs::read_to_string(&page).unwrap());
        std::os::unix::fs::symlink(root.join("examples"), folder.path("examples")).unwrap();
        let blocks =
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, "…"));
            let output = folder.shell(&command.replace("cargo run --release --", "gramina"));
            assert!(
                output.status.success(),
                "{command}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            let printed = String::from_utf8(output.stdout).unwrap();
            let agrees = shown
                .split_once('…')
                .map_or(printed.trim_end() == shown.trim_end(), |(start, _)| {
                    printed.starts_with(start)
                });
            assert!(agrees, "{}: {command} prints\n{printed}", page.display());
            commands += 1;
        }
    }
    assert!(commands > 20);
}
