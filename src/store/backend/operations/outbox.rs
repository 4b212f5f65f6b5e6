//! The table `outbox`, which holds each event as JSON under a rising position. An operation that
//! takes an epoch sees no event once that epoch is over.

use async_trait::async_trait;

use crate::store::backend::driver::{Argument, Columns, Driver};
use crate::store::{Epoch, Error};

const IN_EPOCH: &str = "(SELECT epoch FROM head) = $1";

#[async_trait]
pub trait Outbox: Driver {
    /// Appends events in the given order, in one round trip.
    async fn append_events(&mut self, events: &[String]) -> Result<(), Error>;

    /// Reads up to `limit` events whose positions follow `after`, oldest first.
    async fn events_after(
        &mut self,
        epoch: Epoch,
        after: i64,
        limit: i64,
    ) -> Result<Vec<(i64, String)>, Error> {
        let sql = format!(
            "SELECT position, event FROM outbox WHERE {IN_EPOCH} AND position > $2 \
             ORDER BY position LIMIT $3"
        );
        parse(self.fetch(&sql, &[epoch.0.into(), after.into(), limit.into()]).await?)
    }

    /// Reads the events at `positions`, oldest first.
    async fn events_at(
        &mut self,
        epoch: Epoch,
        positions: &[i64],
    ) -> Result<Vec<(i64, String)>, Error> {
        let sql = format!(
            "SELECT position, event FROM outbox WHERE {IN_EPOCH} AND position {} ORDER BY position",
            self.is_in_list("$2")
        );
        parse(self.fetch(&sql, &[epoch.0.into(), Argument::Integers(positions)]).await?)
    }

    async fn remove_events(&mut self, epoch: Epoch, positions: &[i64]) -> Result<(), Error> {
        let is_listed = self.is_in_list("$2");
        let sql = format!("DELETE FROM outbox WHERE {IN_EPOCH} AND position {is_listed}");
        self.execute(&sql, &[epoch.0.into(), Argument::Integers(positions)]).await.map(drop)
    }

    /// Reads every event, oldest first.
    async fn all_events(&mut self) -> Result<Vec<String>, Error> {
        self.fetch_texts("SELECT event FROM outbox ORDER BY position").await
    }

    /// Returns the number of events, and the oldest event.
    async fn count_events(&mut self) -> Result<(i64, Option<String>), Error> {
        let sql =
            "SELECT count(*), (SELECT event FROM outbox ORDER BY position LIMIT 1) FROM outbox";
        let row = self.fetch_one(sql, &[]).await?;
        Ok((row.integer(0)?, row.optional_text(1)?))
    }
}

fn parse(rows: Vec<Columns>) -> Result<Vec<(i64, String)>, Error> {
    rows.iter().map(|row| Ok((row.integer(0)?, row.text(1)?))).collect()
}
