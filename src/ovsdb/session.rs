//! JSON-RPC with the leader of one database: transactions, a monitor and a lock.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::time::timeout;
use uuid::Uuid;

use super::link::Link;
use super::monitor::Monitor;
use super::{Cluster, Condition, Error, Operation, Refusal, Replica, Update, Watch, file};
use crate::types::Remote;

/// A cluster without quorum answers probes, and leaves requests hanging.
const REQUEST_DEADLINE: Duration = Duration::from_secs(60);
/// The database in which a server describes itself.
const SERVER: &str = "_Server";

#[derive(Deserialize)]
struct Incoming<'a> {
    #[serde(default)]
    id: Value,
    method: Option<&'a str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    error: Option<Value>,
}

#[derive(Serialize)]
struct Request<P> {
    id: u64,
    method: &'static str,
    params: P,
}

#[derive(Serialize)]
#[serde(untagged)]
enum TransactParam<'a> {
    Database(&'a str),
    Operation(&'a Operation),
}

/// The last transaction whose updates an owner has taken. It outlives their session.
#[derive(Clone, Default)]
pub struct Bookmark(Arc<Mutex<Uuid>>);

impl Bookmark {
    fn replace(&self, transaction: Uuid) -> Uuid {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), transaction)
    }
}

/// It fails as soon as its server stops leading, because each member of a cluster has its own
/// locks, and as soon as a lock of its own is stolen.
pub struct Session {
    link: Link,
    cluster: Cluster,
    remote: Remote,
    last_id: u64,
    /// Each is named after its database.
    monitors: Vec<(&'static str, Monitor)>,
    server: Replica,
    updates: Vec<Update>,
    /// The transaction that `updates` end with.
    position: Uuid,
    bookmark: Bookmark,
    locks: BTreeSet<String>,
}

impl Session {
    pub(super) async fn open(link: Link, cluster: Cluster, remote: Remote) -> Result<Self, Error> {
        let ours = Condition("name", "==", cluster.database().into());
        let mut session = Self {
            link,
            cluster,
            remote,
            last_id: 0,
            monitors: Vec::new(),
            server: Replica::default(),
            updates: Vec::new(),
            position: Uuid::nil(),
            bookmark: Bookmark::default(),
            locks: BTreeSet::new(),
        };
        let columns = ["model", "leader", "connected", "cid", "index"];
        let watch = Watch::new("Database", columns).only(ours);
        session.monitor_database(SERVER, vec![watch], Uuid::nil()).await?;
        Ok(session)
    }

    /// Starts the session's one monitor, and says whether it resumes at `bookmark`. If not, its
    /// first updates are all the present rows, and the owner must forget those that it had.
    pub async fn monitor(
        &mut self,
        watches: Vec<Watch>,
        bookmark: &Bookmark,
    ) -> Result<bool, Error> {
        // Until updates are taken, the owner's rows may be either: trust none after a failure.
        let since = bookmark.replace(Uuid::nil());
        self.bookmark = bookmark.clone();
        let resumes = self.monitor_database(self.cluster.database(), watches, since).await?;
        tracing::debug!(resumes, "monitoring {} on {}", self.cluster.database(), self.remote);
        Ok(resumes)
    }

    /// Gives the monitor new conditions. When it returns, their rows are among the updates.
    pub async fn narrow(&mut self, watches: &[Watch]) -> Result<(), Error> {
        let name = self.cluster.database();
        self.call("monitor_cond_change", (name, name, Watch::change(watches))).await.map(drop)
    }

    pub async fn schema(&mut self) -> Result<Value, Error> {
        self.schema_of(self.cluster.database()).await
    }

    async fn schema_of(&mut self, name: &str) -> Result<Value, Error> {
        Ok(serde_json::from_str(self.call("get_schema", [name]).await?.get())?)
    }

    async fn monitor_database(
        &mut self,
        name: &'static str,
        watches: Vec<Watch>,
        since: Uuid,
    ) -> Result<bool, Error> {
        let monitor = Monitor::new(&self.schema_of(name).await?, watches)?;
        let reply = self.call("monitor_cond_since", (name, name, &monitor.request, since)).await?;
        let (resumes, position, rows): (bool, Uuid, &RawValue) = serde_json::from_str(reply.get())?;
        self.monitors.push((name, monitor));
        self.absorb(name, position, rows).map(|()| resumes)
    }

    /// The updates received so far. They end at the boundary of a transaction.
    pub fn take_updates(&mut self) -> Vec<Update> {
        self.bookmark.replace(self.position);
        std::mem::take(&mut self.updates)
    }

    /// Waits until there are updates to take, or a lock is granted. Cancelling it loses
    /// nothing. An idle owner must be waiting here, or the server's probes go unanswered.
    pub async fn changed(&mut self) -> Result<(), Error> {
        let held = self.locks.len();
        while self.updates.is_empty() && self.locks.len() == held {
            self.hear().await?;
        }
        Ok(())
    }

    /// Lets updates pile up for a while.
    pub async fn gather(&mut self, time: Duration) -> Result<(), Error> {
        let listen = async {
            loop {
                self.hear().await?;
            }
        };
        timeout(time, listen).await.unwrap_or(Ok(()))
    }

    async fn hear(&mut self) -> Result<(), Error> {
        let message = self.link.receive().await?;
        self.handle(&serde_json::from_slice(&message)?)
    }

    /// Joins the queue for a lock, which is held until the session is dropped.
    pub async fn request_lock(&mut self, name: &str) -> Result<(), Error> {
        self.lock("lock", name).await
    }

    pub async fn steal_lock(&mut self, name: &str) -> Result<(), Error> {
        self.lock("steal", name).await
    }

    /// Gives up a lock, or a place in its queue.
    pub async fn unlock(&mut self, name: &str) -> Result<(), Error> {
        self.call("unlock", [name]).await?;
        self.locks.remove(name);
        Ok(())
    }

    async fn lock(&mut self, method: &'static str, name: &str) -> Result<(), Error> {
        let reply = self.call(method, [name]).await;
        if let Err(Error::Rpc { .. }) = reply {
            self.cluster.note_read_only(&self.remote);
        }
        if serde_json::from_str::<Value>(reply?.get())?["locked"] == true {
            self.locks.insert(name.into());
        }
        Ok(())
    }

    pub fn is_relay(&self) -> bool {
        self.server.rows("Database").any(|(_, row)| row.get("model").text() == "relay")
    }

    pub fn holds(&self, lock: &str) -> bool {
        self.locks.contains(lock)
    }

    /// Runs one transaction. When it returns, what it changed is among the updates.
    /// After the outer error it is unknown whether it committed.
    pub async fn transact(
        &mut self,
        operations: &[Operation],
    ) -> Result<Result<(), Refusal>, Error> {
        let mut params = vec![TransactParam::Database(self.cluster.database())];
        params.extend(operations.iter().map(TransactParam::Operation));
        let outcomes = serde_json::from_str(self.call("transact", params).await?.get())?;
        let refusal = Refusal::find(outcomes);
        if refusal.as_ref().is_some_and(Refusal::is_read_only) {
            self.cluster.note_read_only(&self.remote);
        }
        Ok(refusal.map_or(Ok(()), Err))
    }

    /// The whole database as of one moment, as a file that a standalone server can serve.
    pub async fn copy(&mut self) -> Result<Vec<u8>, Error> {
        let database = self.cluster.database();
        let schema = self.schema().await?;
        let params: Vec<Value> =
            [database.into()].into_iter().chain(file::selections(&schema)).collect();
        let results = serde_json::from_str(self.call("transact", params).await?.get())?;
        file::standalone(&schema, results)
    }

    async fn call(
        &mut self,
        method: &'static str,
        params: impl Serialize,
    ) -> Result<Box<RawValue>, Error> {
        self.last_id += 1;
        self.link.send(&Request { id: self.last_id, method, params })?;
        timeout(REQUEST_DEADLINE, self.reply(method)).await.unwrap_or(Err(Error::Silent))
    }

    async fn reply(&mut self, method: &'static str) -> Result<Box<RawValue>, Error> {
        loop {
            let bytes = self.link.receive().await?;
            let message: Incoming = serde_json::from_slice(&bytes)?;
            if message.method.is_none() && message.id == self.last_id {
                let error = message.error.unwrap_or_default().to_string();
                return message.result.map(ToOwned::to_owned).ok_or(Error::Rpc { method, error });
            }
            self.handle(&message)?;
        }
    }

    fn handle(&mut self, message: &Incoming) -> Result<(), Error> {
        match message.method.zip(message.params) {
            Some(("update3", params)) => {
                let (name, position, tables): (&str, Uuid, &RawValue) =
                    serde_json::from_str(params.get())?;
                self.absorb(name, position, tables)?;
            }
            Some(("echo", params)) => {
                self.link.send(&json!({"id": message.id, "result": params, "error": null}))?;
            }
            Some(("locked", params)) => {
                self.locks.extend(serde_json::from_str::<[String; 1]>(params.get())?)
            }
            Some(("stolen", _)) => return Err(Error::Stolen),
            Some(("monitor_canceled", _)) => return Err(Error::Closed),
            _ => {}
        }
        Ok(())
    }

    fn absorb(&mut self, name: &str, position: Uuid, tables: &RawValue) -> Result<(), Error> {
        let monitor = self.monitors.iter().find(|(database, _)| *database == name);
        let (_, monitor) =
            monitor.ok_or(Error::Protocol("an update that nobody asked for".into()))?;
        let updates = monitor.read(tables)?;
        if name != SERVER {
            self.updates.extend(updates);
            self.position = position;
            return Ok(());
        }
        let is_first = self.server.rows("Database").next().is_none();
        self.server.extend(updates);
        let (_, row) = self
            .server
            .rows("Database")
            .next()
            .ok_or(Error::NoDatabase(self.cluster.database()))?;
        let is = |flag| row.get(flag).bool() == Some(true);
        if !is("connected") || !self.cluster.accepts(is("leader"), self.is_relay()) {
            return Err(if is("connected") && self.is_relay() {
                Error::Relay
            } else {
                Error::NotLeader
            });
        }
        // Once we follow a leader, another session may well hear of its next entry first.
        let is_behind =
            row.get("cid").uuids().any(|id| self.cluster.is_behind(id, row.get("index").int()));
        if is_behind && is_first { Err(Error::Behind) } else { Ok(()) }
    }
}
