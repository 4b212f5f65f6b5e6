//! Exponential backoff for loops that retry after a failure.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::telemetry::ErrorLog;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(500);

/// Slows down a loop that keeps failing, and logs its error once.
pub struct Retry {
    job: &'static str,
    pause: Duration,
    error_log: ErrorLog,
    failing_since: Option<Instant>,
}

impl Retry {
    /// Creates the backoff for one loop. `job` completes the log line "cannot …".
    pub fn new(job: &'static str) -> Self {
        Self { job, pause: FIRST_PAUSE, error_log: ErrorLog::default(), failing_since: None }
    }

    pub async fn failed(&mut self, error: impl std::error::Error) {
        self.error_log.report(&format!("cannot {}", self.job), &error);
        self.failing_since.get_or_insert_with(Instant::now);
        sleep(self.pause).await;
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
    }

    pub fn failing_for(&self) -> Duration {
        self.failing_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn succeeded(&mut self) {
        if self.failing_since.take().is_some() {
            self.error_log.recovered(&format!("can {} again", self.job));
            self.pause = FIRST_PAUSE;
        }
    }
}
