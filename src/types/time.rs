use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize, Serializer};

/// A moment, to the second, as the API shows it: `2026-01-31T12:00:00Z`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Time(Timestamp);

impl Time {
    pub fn now() -> Self {
        Self::from_seconds(Timestamp::now().as_second())
    }

    /// Seconds since 1970. A number beyond the calendar gives 1970.
    pub fn from_seconds(seconds: i64) -> Self {
        Self(Timestamp::from_second(seconds).unwrap_or_default())
    }

    pub fn seconds(self) -> i64 {
        self.0.as_second()
    }

    pub fn after(self, duration: Duration) -> Self {
        Self::from_seconds(self.seconds().saturating_add_unsigned(duration.as_secs()))
    }

    /// `2026-01-31 12:00:00`, the form of an agent's heartbeat. gophercloud rejects a zone there.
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
