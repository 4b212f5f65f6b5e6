//! The table `outbox`, which holds each event as JSON under a rising position. The database
//! derives the column `destination` from the JSON. An operation that takes an epoch sees no event
//! once that epoch is over.

use async_trait::async_trait;

use crate::model::Destination;
use crate::store::backend::driver::{Argument, Columns, Driver};
use crate::store::{Epoch, Error};

const IN_EPOCH: &str = "(SELECT epoch FROM head) = $1";

#[async_trait]
pub trait Outbox: Driver {
    /// Appends events in the given order, in one round trip.
    async fn append_events(&mut self, events: &[String]) -> Result<(), Error>;

    /// Reads up to `limit` of a destination's events whose positions follow `after`, oldest first.
    async fn events_after(
        &mut self,
        epoch: Epoch,
        destination: Destination,
        after: i64,
        limit: i64,
    ) -> Result<Vec<(i64, String)>, Error> {
        let sql = format!(
            "SELECT position, event FROM outbox WHERE {IN_EPOCH} AND destination = $2 \
             AND position > $3 ORDER BY position LIMIT $4"
        );
        let arguments = [epoch.0.into(), destination.name().into(), after.into(), limit.into()];
        parse(self.fetch(&sql, &arguments).await?)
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

    /// Returns the number of a destination's events, and the oldest of them.
    async fn count_events(
        &mut self,
        destination: Destination,
    ) -> Result<(i64, Option<String>), Error> {
        let sql = "SELECT count(*), \
                   (SELECT event FROM outbox WHERE destination = $1 ORDER BY position LIMIT 1) \
                   FROM outbox WHERE destination = $1";
        let row = self.fetch_one(sql, &[destination.name().into()]).await?;
        Ok((row.integer(0)?, row.optional_text(1)?))
    }

    /// Deletes all but the newest `keep` of a destination's events, and returns how many went.
    async fn drop_oldest_events(
        &mut self,
        destination: Destination,
        keep: i64,
    ) -> Result<u64, Error> {
        let name = destination.name();
        let sql = "SELECT position FROM outbox WHERE destination = $1 \
                   ORDER BY position DESC LIMIT 1 OFFSET $2";
        let Some(row) = self.fetch(sql, &[name.into(), keep.into()]).await?.pop() else {
            return Ok(0);
        };
        let sql = "DELETE FROM outbox WHERE destination = $1 AND position <= $2";
        self.execute(sql, &[name.into(), row.integer(0)?.into()]).await
    }
}

fn parse(rows: Vec<Columns>) -> Result<Vec<(i64, String)>, Error> {
    rows.iter().map(|row| Ok((row.integer(0)?, row.text(1)?))).collect()
}
