//! Feeds any bytes to the reader that the extension in `$FILE` picks, and uses what it returns.

#![no_main]

use std::io::Cursor;
use std::sync::LazyLock;

use gramina::apply::Detector;
use gramina::present::View;
use gramina::present::text;
use gramina::read::{Input, ReadOptions};
use gramina::write::Export;
use gramina::{Model, SampleBuilder};

static FILE: LazyLock<String> = LazyLock::new(|| {
    std::env::var("FILE").expect("set FILE to a name such as strings.csv or model.json")
});

/// This byte cuts the input into several files. Parquet has it by chance, and so is left whole.
const FILE_BREAK: u8 = 0x1c;

fn strings(bytes: &[u8]) -> gramina::Result<()> {
    let files = bytes.split(|&byte| byte == FILE_BREAK && !FILE.ends_with("parquet"));
    let add = |input: Input<'static>, file: &[u8]| input.reader(&FILE, Cursor::new(file.to_vec()));
    let mut builder = SampleBuilder::new(None);
    files.fold(Input::new(&ReadOptions::default()), add).read(|record| builder.add(record))?;
    builder.finish().map(drop)
}

fn model(model: Model) {
    let string = [0, 1, 0, 2].map(|symbol| model.alphabet.unknown().min(symbol));
    let automaton = &model.automaton;
    automaton.classifier().map(|classifier| classifier.predict(&string));
    automaton.distribution().map(|distribution| distribution.log2_prob(&string));
    automaton.path_finder().map(|finder| finder.path(&string));
    _ = model.next_after(&string);
    if model.training.calibration.is_some() {
        _ = Detector::new(&model, None).map(|detector| detector.score(&string));
    }
    _ = gramina::learn::Incremental::resume(&model);
    _ = (text::summary(&model), text::transition_table(&model));
    for export in [Export::Dot, Export::Att, Export::Prism, Export::Arpa, Export::Csv] {
        _ = export.render(&model, View::default());
    }
    Model::from_json(model.to_json().as_bytes())
        .expect("what was read can be written and read again");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if FILE.starts_with("model") {
        _ = Model::load_from(&FILE, Cursor::new(bytes.to_vec())).map(model)
    } else {
        _ = strings(bytes)
    }
});
