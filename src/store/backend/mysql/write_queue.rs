//! Gives the writers on different Galera nodes their turns.
//!
//! Compare-and-set alone is unfair: a large bulk would lose to every small write, and a server that
//! has just won is the first to start again. So a writer that has lost joins a queue, and while
//! anyone is in the queue, every writer joins it. The queue only spares conflicts. No promise rests
//! on it, nor on the nodes' clocks, by which it is ordered.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::driver::MysqlDriver;
use crate::store::Error;
use crate::store::backend::IDLE_LIMIT;
use crate::store::backend::driver::Driver;

/// A place expires after the four seconds of [`IDLE_LIMIT`], because its writer may be frozen.
macro_rules! is_current {
    () => {
        "abs(timestampdiff(MICROSECOND, joined_at, utc_timestamp(6))) < 4000000"
    };
}

/// A query that gives the name of the writer whose turn it is, unless the queue is empty.
pub const FIRST_IN_QUEUE: &str = concat!(
    "SELECT writer FROM nucleon_write_queue WHERE ",
    is_current!(),
    " ORDER BY joined_at, writer LIMIT 1"
);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

impl MysqlDriver {
    /// Joins the queue, or keeps this writer's place in it, and waits for that place to be the first.
    pub async fn wait_in_queue(&mut self) -> Result<(), Error> {
        let sql = concat!(
            "INSERT INTO nucleon_write_queue VALUES ($1, utc_timestamp(6)) \
             ON DUPLICATE KEY UPDATE joined_at = if(",
            is_current!(),
            ", joined_at, utc_timestamp(6))"
        );
        self.execute(sql, &[self.writer.into()]).await?;
        let (name, deadline) = (self.writer.to_string(), Instant::now() + IDLE_LIMIT);
        while Instant::now() < deadline
            && self.fetch_texts(FIRST_IN_QUEUE).await?.pop().is_some_and(|first| first != name)
        {
            sleep(POLL_INTERVAL).await;
        }
        Ok(())
    }

    /// Gives up this writer's place as the open transaction commits. A rollback keeps the place.
    pub async fn leave_queue(&mut self) -> Result<(), Error> {
        let sql = "DELETE FROM nucleon_write_queue WHERE writer = $1";
        self.execute(sql, &[self.writer.into()]).await.map(drop)
    }

    /// Removes the places of writers that ended while they were waiting.
    pub async fn remove_expired_places(&mut self) -> Result<(), Error> {
        let sql = concat!("SELECT writer FROM nucleon_write_queue WHERE NOT ", is_current!());
        for writer in self.fetch_texts(sql).await? {
            let sql = "DELETE FROM nucleon_write_queue WHERE writer = $1";
            self.execute(sql, &[writer.as_str().into()]).await?;
        }
        Ok(())
    }
}
