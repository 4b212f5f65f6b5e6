//! The events that Nova has yet to accept. They are added with the commit that raises them, and
//! only the worker of the present epoch can read or remove them.

use sqlx::{AssertSqlSafe, query, query_as};
use tokio::sync::watch;

use super::line::{Connection, run};
use super::{Backlog, Epoch, Error, Store, damaged};
use crate::model::Event;

const IN_EPOCH: &str = "(SELECT epoch FROM head) = $1";
const SQLITE_POSITIONS: &str = "position IN (SELECT value FROM json_each($2))";
const POSTGRESQL_POSITIONS: &str = "position = ANY($2)";

pub struct QueuedEvent {
    /// Its place in the outbox. Positions start at 1, and rise in the order of the commits.
    pub position: i64,
    pub event: Event,
}

impl Store {
    /// The oldest events past the position `after`.
    pub async fn events_after(
        &self,
        epoch: Epoch,
        after: i64,
        most: usize,
    ) -> Result<Vec<QueuedEvent>, Error> {
        let sql = select("position > $2", "LIMIT $3");
        let mut lease = self.chores.lease().await?;
        parse(run!(lease, |c| {
            query_as(sql).bind(epoch.0).bind(after).bind(most as i64).fetch_all(c).await
        })?)
    }

    /// The events at these positions, oldest first.
    pub async fn events_at(
        &self,
        epoch: Epoch,
        positions: &[i64],
    ) -> Result<Vec<QueuedEvent>, Error> {
        let (mut lease, json) = (self.chores.lease().await?, serde_json::json!(positions));
        let [sqlite, postgresql] =
            [SQLITE_POSITIONS, POSTGRESQL_POSITIONS].map(|it| select(it, ""));
        parse(run!(
            lease,
            |c| query_as(sqlite).bind(epoch.0).bind(json.to_string()).fetch_all(c).await,
            |c| query_as(postgresql).bind(epoch.0).bind(positions).fetch_all(c).await
        )?)
    }

    pub async fn remove_events(&self, epoch: Epoch, positions: &[i64]) -> Result<(), Error> {
        if positions.is_empty() {
            return Ok(());
        }
        let (mut lease, json) = (self.chores.lease().await?, serde_json::json!(positions));
        let [sqlite, postgresql] = [SQLITE_POSITIONS, POSTGRESQL_POSITIONS]
            .map(|it| AssertSqlSafe(format!("DELETE FROM outbox WHERE {IN_EPOCH} AND {it}")));
        run!(
            lease,
            |c| query(sqlite).bind(epoch.0).bind(json.to_string()).execute(c).await.map(drop),
            |c| query(postgresql).bind(epoch.0).bind(positions).execute(c).await.map(drop)
        )
    }

    pub async fn backlog(&self) -> Result<Backlog, Error> {
        Backlog::read(&mut self.chores.lease().await?).await
    }

    /// Changes whenever the outbox may have grown.
    pub fn watch_outbox(&self) -> watch::Receiver<()> {
        self.outbox.clone()
    }
}

fn select(condition: &str, limit: &str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "SELECT position, event FROM outbox WHERE {IN_EPOCH} AND {condition} ORDER BY position {limit}"
    ))
}

fn parse(rows: Vec<(i64, String)>) -> Result<Vec<QueuedEvent>, Error> {
    let parse = |(position, event): (i64, String)| {
        Ok(QueuedEvent {
            position,
            event: serde_json::from_str(&event).map_err(damaged("outbox"))?,
        })
    };
    rows.into_iter().map(parse).collect()
}
