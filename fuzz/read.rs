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

fn strings(bytes: Cursor<Vec<u8>>) -> gramina::Result<()> {
    let mut builder = SampleBuilder::new(None);
    Input::new(&ReadOptions::default()).reader(&FILE, bytes).read(|record| builder.add(record))?;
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
    let bytes = Cursor::new(bytes.to_vec());
    if FILE.starts_with("model") {
        _ = Model::load_from(&FILE, bytes).map(model)
    } else {
        _ = strings(bytes)
    }
});
