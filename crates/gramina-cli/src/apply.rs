//! Running a model over an input: what `predict` and `eval` share.

use gramina::format::Input;
use gramina::{Model, Record, Result, Symbol, quoted};

use crate::show::{count, note};

/// Calls `each` on every record and its symbols, and notes any symbols that the model lacks: they
/// often mean that the input is split differently from the training data.
pub fn each_string(
    model: &Model,
    input: Input,
    mut each: impl FnMut(Record<'_>, &[Symbol]) -> Result<()>,
) -> Result<()> {
    let (mut string, mut strange, mut first) = (Vec::new(), 0u64, None);
    input.read(|record| {
        model.encode_into(record.text, &mut string);
        if let Some(at) = string.iter().position(|&symbol| symbol == model.alphabet.unknown()) {
            strange += 1;
            first.get_or_insert_with(|| {
                let name = record.text.symbols(model.split).nth(at).unwrap_or_default();
                format!("{} at {}", quoted(name), record.place)
            });
        }
        each(record, &string)
    })?;
    if let Some(first) = first {
        note(format_args!(
            "note: {} had symbols that the model has not seen, such as {first}",
            count(strange, "string")
        ));
    }
    Ok(())
}
