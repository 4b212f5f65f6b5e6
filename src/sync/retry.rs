use std::time::Duration;

use tokio::time::sleep;

use super::Error;
use crate::telemetry::Trouble;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Paces a loop that keeps failing, and logs its trouble once.
pub struct Retry {
    job: &'static str,
    pause: Duration,
    trouble: Trouble,
}

impl Retry {
    /// `job` completes "cannot …".
    pub fn new(job: &'static str) -> Self {
        Self { job, pause: FIRST_PAUSE, trouble: Trouble::default() }
    }

    pub async fn failed(&mut self, error: Error) {
        self.trouble.report(&format!("cannot {}", self.job), &error);
        sleep(self.pause).await;
        self.pause = LONGEST_PAUSE.min(self.pause * 2);
    }

    pub fn succeeded(&mut self) {
        if self.pause != FIRST_PAUSE {
            self.trouble.over(&format!("can {} again", self.job));
            self.pause = FIRST_PAUSE;
        }
    }
}
