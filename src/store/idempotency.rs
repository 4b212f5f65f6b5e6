//! The stored replies to requests with idempotency keys. Replies are read and written under the
//! lock on `head`, so the second of two requests with one key sees the first, through any servers.

use std::collections::HashMap;

use uuid::Uuid;

use super::backend::{REPLIES_TABLE, Row, Session};
use super::{Error, damaged};
use crate::model::IdempotentReply;
use crate::types::Time;

/// The most that is read for one group of writes. A request whose reply does not fit must come again.
const MAX_BYTES: usize = 16 << 20;

/// The replies that one group of writes has asked for or made.
#[derive(Default)]
pub struct IdempotentReplies {
    known: HashMap<Uuid, IdempotentReply>,
    /// The ids of stored replies that did not fit in [`MAX_BYTES`].
    unread: Vec<Uuid>,
    /// The id and project of each reply that the group has made.
    new: Vec<(Uuid, String)>,
}

impl IdempotentReplies {
    /// Reads the replies that are stored under `ids` and have not expired.
    pub async fn read(session: &mut Session, ids: Vec<String>) -> Result<Self, Error> {
        let mut replies = Self::default();
        if ids.is_empty() {
            return Ok(replies);
        }
        for (id, document) in session.read_replies(&ids, MAX_BYTES).await? {
            let id = id.parse().map_err(damaged(REPLIES_TABLE))?;
            let reply =
                document.as_deref().map(serde_json::from_str::<IdempotentReply>).transpose();
            match reply.map_err(damaged(REPLIES_TABLE))? {
                Some(reply) if reply.expires <= Time::now().seconds() => {}
                Some(reply) => drop(replies.known.insert(id, reply)),
                None => replies.unread.push(id),
            }
        }
        Ok(replies)
    }

    pub fn get(&self, id: Uuid) -> Result<Option<IdempotentReply>, Error> {
        if self.unread.contains(&id) { Err(Error::Busy) } else { Ok(self.known.get(&id).cloned()) }
    }

    /// Adds a reply, unless its id already has one.
    pub fn insert(&mut self, id: Uuid, project: &str, reply: IdempotentReply) {
        self.known.entry(id).or_insert_with(|| {
            self.new.push((id, project.into()));
            reply
        });
    }

    pub fn has_new(&self) -> bool {
        !self.new.is_empty()
    }

    /// Stores the new replies.
    pub async fn write(&self, session: &mut Session) -> Result<(), Error> {
        if !self.has_new() {
            return Ok(());
        }
        let row = |(id, project): &(Uuid, String)| Row {
            kind: None,
            id: id.to_string(),
            project: project.clone(),
            document: serde_json::json!(self.known[id]).to_string(),
        };
        let rows = Vec::from_iter(self.new.iter().map(row));
        session.put_rows(REPLIES_TABLE, &rows).await
    }
}
