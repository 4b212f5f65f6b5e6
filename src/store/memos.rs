//! The table of what requests with idempotency keys did. It is read and written under the lock on
//! `head`, so of two such requests, through any servers, the second sees the first.

use std::collections::HashMap;

use sqlx::{AssertSqlSafe, query, query_as};
use uuid::Uuid;

use super::batch::Batch;
use super::line::{Connection, Lease, run};
use super::transaction::Transaction;
use super::{Error, damaged};
use crate::model::Memo;
use crate::types::Time;

pub const TABLE: &str = "memos";
/// What is read for one group, the smallest first. The requests of the rest must come again.
const MAX_BYTES: usize = 16 << 20;

/// Those that one group of writes has asked for or made.
#[derive(Default)]
pub struct Memos {
    known: HashMap<Uuid, Memo>,
    unread: Vec<Uuid>,
    /// The new ones, each with its project.
    fresh: Vec<(Uuid, String)>,
}

impl Memos {
    pub async fn read(transaction: &mut Transaction, ids: Vec<String>) -> Result<Self, Error> {
        let mut memos = Self::default();
        if ids.is_empty() {
            return Ok(memos);
        }
        let sql = |test| {
            AssertSqlSafe(format!(
                "SELECT id, CASE WHEN sum(octet_length(document)) OVER \
                 (ORDER BY octet_length(document), id) - octet_length(document) < {MAX_BYTES} \
                 THEN document END FROM memos WHERE id {test}"
            ))
        };
        let rows: Vec<(String, Option<String>)> = run!(
            transaction.lease,
            |c| query_as(sql("IN (SELECT value FROM json_each($1))"))
                .bind(serde_json::json!(ids).to_string())
                .fetch_all(c)
                .await,
            |c| query_as(sql("= ANY($1)")).bind(&ids).fetch_all(c).await
        )?;
        for (id, document) in rows {
            let id = id.parse().map_err(damaged(TABLE))?;
            match document
                .map(|it| serde_json::from_str::<Memo>(&it))
                .transpose()
                .map_err(damaged(TABLE))?
            {
                Some(memo) if memo.expires <= Time::now().seconds() => {}
                Some(memo) => drop(memos.known.insert(id, memo)),
                None => memos.unread.push(id),
            }
        }
        Ok(memos)
    }

    pub fn get(&self, id: Uuid) -> Result<Option<Memo>, Error> {
        if self.unread.contains(&id) { Err(Error::Busy) } else { Ok(self.known.get(&id).cloned()) }
    }

    /// The first under an id stands.
    pub fn keep(&mut self, id: Uuid, project: &str, memo: Memo) {
        self.known.entry(id).or_insert_with(|| {
            self.fresh.push((id, project.into()));
            memo
        });
    }

    pub fn has_fresh(&self) -> bool {
        !self.fresh.is_empty()
    }

    pub async fn write(&self, lease: &mut Lease) -> Result<(), Error> {
        let mut batch = Batch::default();
        for (id, project) in &self.fresh {
            batch.put(id.to_string(), project, serde_json::json!(self.known[id]).to_string());
        }
        if self.has_fresh() { batch.write(TABLE, lease).await } else { Ok(()) }
    }
}

/// Deletes those that have expired.
pub async fn trim(lease: &mut Lease) -> Result<(), Error> {
    let (now, sqlite, postgres) = (
        Time::now().seconds(),
        "DELETE FROM memos WHERE document ->> 'expires' <= $1",
        "DELETE FROM memos WHERE (document::json ->> 'expires')::bigint <= $1",
    );
    run!(lease, |c| query(sqlite).bind(now).execute(c).await.map(drop), |c| {
        query(postgres).bind(now).execute(c).await.map(drop)
    })
}
