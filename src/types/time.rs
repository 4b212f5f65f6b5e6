use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize, Serializer};

/// A moment, to the second, as the API shows it: `2026-01-31T12:00:00Z`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct Time(Timestamp);

impl Time {
    pub fn now() -> Self {
        Self::from_seconds(Timestamp::now().as_second())
    }

    /// Converts seconds since 1970. A number beyond the calendar's range gives 1970.
    pub fn from_seconds(seconds: i64) -> Self {
        Self(Timestamp::from_second(seconds).unwrap_or_default())
    }

    pub fn seconds(self) -> i64 {
        self.0.as_second()
    }

    pub fn after(self, duration: Duration) -> Self {
        Self::from_seconds(self.seconds().saturating_add_unsigned(duration.as_secs()))
    }

    /// Returns the time as it is displayed, in ASCII bytes, for a year of four digits. This is the
    /// fast form, as a list writes thousands of times.
    pub fn ascii(self) -> [u8; 20] {
        let at = Offset::UTC.to_datetime(self.0);
        let (century, year) = ((at.year() / 100) as i8, (at.year() % 100) as i8);
        let pairs = [century, year, at.month(), at.day(), at.hour(), at.minute(), at.second()];
        let mut text = *b"0000-00-00T00:00:00Z";
        for (pair, offset) in pairs.map(i8::unsigned_abs).into_iter().zip([0, 2, 5, 8, 11, 14, 17])
        {
            text[offset] += pair / 10;
            text[offset + 1] += pair % 10;
        }
        text
    }

    /// Formats the time as `2026-01-31 12:00:00`, the form of an agent's heartbeat. gophercloud
    /// rejects a time zone in that field.
    pub fn without_zone(self) -> String {
        self.0.strftime("%Y-%m-%d %H:%M:%S").to_string()
    }
}

impl FromStr for Time {
    type Err = jiff::Error;

    /// Reads ISO 8601. A time with no zone is UTC.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let moment = text.parse::<Timestamp>().or_else(|_| format!("{text}Z").parse())?;
        Ok(Self::from_seconds(moment.as_second()))
    }
}

impl TryFrom<String> for Time {
    type Error = jiff::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[test]
fn the_quick_form_is_the_displayed_one() {
    for time in (0..4_000_000_000).step_by(999_983).map(Time::from_seconds) {
        assert_eq!(time.ascii(), time.to_string().as_bytes());
    }
}
