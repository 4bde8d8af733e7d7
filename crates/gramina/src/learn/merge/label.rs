//! The label of a state.

use crate::Class;

/// A class or none, coded so that the innermost loop of every search needs no comparison.
///
/// The low bit says that there is a class. The class fills the rest of the low half, and its
/// complement the high half, so the union of two different classes sets a bit in both halves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label(u32);

impl Label {
    pub fn new(class: Option<Class>) -> Self {
        Self(class.map_or(0, |class| !class << 17 | class << 1 | 1))
    }

    pub fn class(self) -> Option<Class> {
        (self.0 & 1 == 1).then_some((self.0 & 0xffff) >> 1)
    }

    /// The label of a merged state, and 1 if both had one. `None` if they conflict.
    #[inline]
    pub fn join(self, other: Self) -> Option<(Self, f64)> {
        let union = self.0 | other.0;
        (union & union >> 16 == 0).then_some((Self(union), f64::from(self.0 & other.0 & 1)))
    }
}
