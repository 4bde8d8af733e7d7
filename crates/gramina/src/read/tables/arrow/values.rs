//! The values of an Arrow array as a CSV file would spell them, so that both give the same strings.

use std::borrow::Cow;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    ArrowPrimitiveType, Date32Type, Date64Type, Decimal128Type, DurationMicrosecondType,
    DurationMillisecondType, DurationNanosecondType, DurationSecondType, Float32Type, Float64Type,
    Time32MillisecondType, Time32SecondType, Time64MicrosecondType, Time64NanosecondType,
    TimestampMicrosecondType, TimestampMillisecondType, TimestampNanosecondType,
    TimestampSecondType,
};
use arrow_array::{Array, GenericListArray, OffsetSizeTrait, downcast_integer_array};
use arrow_schema::{DataType, TimeUnit};

use crate::read::logs::time::{Moment, SECONDS_PER_DAY, Scale, Timestamp};

/// Gives the value at an index.
type Getter<'a, T> = Box<dyn Fn(usize) -> T + 'a>;

pub(super) struct Values<'a> {
    is_null: Getter<'a, bool>,
    content: Content<'a>,
}

enum Content<'a> {
    /// `None` for a value that has no spelling.
    Text(Getter<'a, Option<Cow<'a, str>>>),
    Time(Scale, Getter<'a, Moment>),
    /// The items of all lists, and where each list has its own.
    List(Box<Values<'a>>, Getter<'a, Range<usize>>),
    /// The distinct values, and which of them each row has.
    Dictionary(Box<Values<'a>>, Vec<usize>),
}

impl<'a> Values<'a> {
    pub fn new(array: &'a dyn Array) -> Self {
        let nulls = array.logical_nulls();
        let is_null = move |index| nulls.as_ref().is_some_and(|nulls| nulls.is_null(index));
        let content =
            nested(array).or_else(|| times(array)).unwrap_or_else(|| Content::Text(texts(array)));
        Self { is_null: Box::new(is_null), content }
    }

    #[inline]
    pub fn is_null(&self, index: usize) -> bool {
        (self.is_null)(index)
    }

    /// The text of a value, which is empty for a null. `None` if it has no spelling.
    pub fn text(&self, index: usize) -> Option<Cow<'a, str>> {
        if self.is_null(index) {
            return Some("".into());
        }
        match &self.content {
            Content::Text(text) => text(index),
            Content::Time(scale, moment) => moment(index).spell(*scale).map(Cow::from),
            Content::Dictionary(values, keys) => values.text(keys[index]),
            Content::List(..) => None,
        }
    }

    #[inline]
    pub fn timestamp(&self, index: usize) -> Option<Timestamp> {
        let Content::Time(scale, moment) = &self.content else { return None };
        Some(if self.is_null(index) {
            Timestamp::MISSING
        } else {
            Timestamp::new(*scale, moment(index))
        })
    }

    /// The items of all lists, and the indices of those in this one.
    pub fn list(&self, index: usize) -> Option<(&Self, Range<usize>)> {
        let Content::List(items, range) = &self.content else { return None };
        Some((items, range(index)))
    }
}

fn nested(array: &dyn Array) -> Option<Content<'_>> {
    fn lists<O: OffsetSizeTrait>(lists: &GenericListArray<O>) -> Content<'_> {
        let offset = |index: usize| lists.value_offsets()[index].as_usize();
        Content::List(
            Box::new(Values::new(lists.values())),
            Box::new(move |index| offset(index)..offset(index + 1)),
        )
    }

    if let Some(dictionary) =
        array.as_any_dictionary_opt().filter(|found| !found.values().is_empty())
    {
        return Some(Content::Dictionary(
            Box::new(Values::new(dictionary.values())),
            dictionary.normalized_keys(),
        ));
    }
    if let Some(fixed) = array.as_fixed_size_list_opt() {
        let length = fixed.value_length() as usize;
        let range = move |index: usize| index * length..(index + 1) * length;
        return Some(Content::List(Box::new(Values::new(fixed.values())), Box::new(range)));
    }
    array.as_list_opt::<i32>().map(lists).or_else(|| array.as_list_opt::<i64>().map(lists))
}

fn times(array: &dyn Array) -> Option<Content<'_>> {
    use TimeUnit::{Microsecond, Millisecond, Nanosecond, Second};
    const MILLI: i64 = 1_000;
    const MICRO: i64 = 1_000_000;
    const NANO: i64 = 1_000_000_000;
    // A timestamp with a zone is kept in UTC.
    let has_zone = matches!(array.data_type(), DataType::Timestamp(_, Some(_)));
    let date = if has_zone { Scale::Zoned } else { Scale::Local };
    #[expect(clippy::wildcard_enum_match_arm, reason = "Arrow has dozens of other types")]
    Some(match array.data_type() {
        DataType::Timestamp(Second, _) => counted::<TimestampSecondType>(array, date, 1),
        DataType::Timestamp(Millisecond, _) => {
            counted::<TimestampMillisecondType>(array, date, MILLI)
        }
        DataType::Timestamp(Microsecond, _) => {
            counted::<TimestampMicrosecondType>(array, date, MICRO)
        }
        DataType::Timestamp(Nanosecond, _) => counted::<TimestampNanosecondType>(array, date, NANO),
        DataType::Duration(Second) => counted::<DurationSecondType>(array, Scale::Number, 1),
        DataType::Duration(Millisecond) => {
            counted::<DurationMillisecondType>(array, Scale::Number, MILLI)
        }
        DataType::Duration(Microsecond) => {
            counted::<DurationMicrosecondType>(array, Scale::Number, MICRO)
        }
        DataType::Duration(Nanosecond) => {
            counted::<DurationNanosecondType>(array, Scale::Number, NANO)
        }
        DataType::Time32(Second) => counted::<Time32SecondType>(array, Scale::Clock, 1),
        DataType::Time32(Millisecond) => {
            counted::<Time32MillisecondType>(array, Scale::Clock, MILLI)
        }
        DataType::Time64(Microsecond) => {
            counted::<Time64MicrosecondType>(array, Scale::Clock, MICRO)
        }
        DataType::Time64(Nanosecond) => counted::<Time64NanosecondType>(array, Scale::Clock, NANO),
        DataType::Date64 => counted::<Date64Type>(array, date, MILLI),
        DataType::Date32 => {
            let days = array.as_primitive::<Date32Type>();
            let moment =
                |index| Moment::from_units(i64::from(days.value(index)) * SECONDS_PER_DAY, 1);
            Content::Time(date, Box::new(moment))
        }
        _ => return None,
    })
}

/// Times that count units, of which a second has so many.
fn counted<T>(array: &dyn Array, scale: Scale, per_second: i64) -> Content<'_>
where
    T: ArrowPrimitiveType<Native: Into<i64>>,
{
    let counts = array.as_primitive::<T>();
    Content::Time(
        scale,
        Box::new(move |index| Moment::from_units(counts.value(index).into(), per_second)),
    )
}

fn texts<'a>(array: &'a dyn Array) -> Getter<'a, Option<Cow<'a, str>>> {
    fn spelled<'a, T: Into<Cow<'a, str>>>(
        text: impl Fn(usize) -> T + 'a,
    ) -> Getter<'a, Option<Cow<'a, str>>> {
        Box::new(move |index| Some(text(index).into()))
    }
    // pandas holds whole numbers with a gap as floats, and the gap as NaN. Rust writes 1.0 as 1.
    fn float(text: String) -> String {
        if text == "NaN" { String::new() } else { text }
    }

    downcast_integer_array!(
        array => spelled(|index| array.value(index).to_string()),
        DataType::Utf8 => spelled(|index| array.as_string::<i32>().value(index)),
        DataType::LargeUtf8 => spelled(|index| array.as_string::<i64>().value(index)),
        DataType::Utf8View => spelled(|index| array.as_string_view().value(index)),
        DataType::Boolean => spelled(|index| array.as_boolean().value(index).to_string()),
        DataType::Float32 => spelled(|index| float(array.as_primitive::<Float32Type>().value(index).to_string())),
        DataType::Float64 => spelled(|index| float(array.as_primitive::<Float64Type>().value(index).to_string())),
        DataType::Decimal128(..) => spelled(|index| array.as_primitive::<Decimal128Type>().value_as_string(index)),
        DataType::Binary => spelled(|index| text_or_hex(array.as_binary::<i32>().value(index))),
        DataType::LargeBinary => spelled(|index| text_or_hex(array.as_binary::<i64>().value(index))),
        DataType::BinaryView => spelled(|index| text_or_hex(array.as_binary_view().value(index))),
        DataType::FixedSizeBinary(_) => spelled(|index| text_or_hex(array.as_fixed_size_binary().value(index))),
        _ => Box::new(|_| None),
    )
}

/// Older programs write text as plain bytes. Other bytes, such as those of a UUID, may still be an id.
fn text_or_hex(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => text.into(),
        Ok(_) | Err(_) => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
    }
}
