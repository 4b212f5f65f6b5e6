//! The table of what requests with idempotency keys did. It is read and written under the lock on
//! `head`, so of two such requests, through any servers, the second sees the first.

use std::collections::HashMap;

use sqlx::query;
use uuid::Uuid;

use super::batch::Batch;
use super::line::{Connection, Lease, run};
use super::transaction::Transaction;
use super::{Error, damaged};
use crate::model::Memo;
use crate::types::Time;

pub const TABLE: &str = "memos";

/// Those that one group of writes has asked for or made.
#[derive(Default)]
pub struct Memos {
    known: HashMap<Uuid, Memo>,
    /// The new ones, each with its project.
    fresh: Vec<(Uuid, String)>,
}

impl Memos {
    pub async fn read(transaction: &mut Transaction, ids: Vec<String>) -> Result<Self, Error> {
        let mut memos = Self::default();
        if ids.is_empty() {
            return Ok(memos);
        }
        for (id, document) in transaction.documents(TABLE, &ids).await? {
            let memo: Memo = serde_json::from_str(&document).map_err(damaged(TABLE))?;
            if memo.expires > Time::now().seconds() {
                memos.known.insert(id.parse().map_err(damaged(TABLE))?, memo);
            }
        }
        Ok(memos)
    }

    pub fn get(&self, id: Uuid) -> Option<Memo> {
        self.known.get(&id).cloned()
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
