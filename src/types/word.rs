//! Enums whose variants each have one spelling, in the API and in the store alike. `strum` derives
//! the spellings, and `serde_with` stores a variant as its spelling.

use std::str::FromStr;

use strum::VariantNames;

use super::Scalar;

pub trait Word: Copy + FromStr + Into<&'static str> + VariantNames {
    /// The spelling of every variant, in their order.
    const WORDS: &[&str] = Self::VARIANTS;

    fn word(self) -> &'static str {
        self.into()
    }

    /// Parses a client's text. The error lists the words that would have been accepted.
    fn from_word(word: &str) -> Result<Self, String> {
        word.parse().map_err(|_| format!("'{word}' is not one of {}", Self::WORDS.join(", ")))
    }
}

impl<W: Word> From<W> for Scalar<'_> {
    fn from(value: W) -> Self {
        value.word().into()
    }
}
