//! Running a model over an input: what `predict` and `eval` share.

use gramina::format::Input;
use gramina::{Model, Record, Result, Symbol, printable};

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
        if string.contains(&model.alphabet.unknown()) {
            strange += 1;
            if first.is_none() {
                record.text.for_each(model.split, |name| {
                    if first.is_none() && model.alphabet.symbol(name) == model.alphabet.unknown() {
                        let name: String = name.chars().take(40).collect();
                        first = Some(format!("\"{}\" at {}", printable(&name), record.place));
                    }
                });
            }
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
