//! JSON-RPC with the leader of one database: transactions, a monitor and a lock.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::time::timeout;
use uuid::Uuid;

use super::monitor::Monitor;
use super::transport::Transport;
use super::{
    Cluster, Condition, Error, MonitorRequest, Operation, Replica, TransactionError, Update, file,
};
use crate::types::Remote;

/// How long a request may take. A cluster without quorum answers probes, but leaves requests
/// hanging.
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

/// Whether a new monitor resumes, the id of the last transaction, and the updates.
type MonitorReply<'a> = (bool, Uuid, &'a RawValue);

/// A new monitor's first updates, which have yet to be parsed.
pub struct FirstUpdates {
    /// If this is false, the updates hold all the present rows.
    pub resumes: bool,
    reply: Box<RawValue>,
}

/// The id of the last transaction whose updates a session's owner has taken. The id outlives the
/// session, so that the next session can resume from it.
#[derive(Clone, Default)]
pub struct LastTransactionId(Arc<Mutex<Uuid>>);

impl LastTransactionId {
    fn replace(&self, transaction: Uuid) -> Uuid {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), transaction)
    }
}

/// One connection to an OVSDB server. The session fails as soon as its server stops leading,
/// because each member of a cluster has its own locks. It also fails as soon as a lock that it
/// holds is stolen.
pub struct Session {
    transport: Transport,
    cluster: Cluster,
    remote: Remote,
    last_id: u64,
    /// The running monitors, each named after its database.
    monitors: Vec<(&'static str, Monitor)>,
    server: Replica,
    updates: Vec<Update>,
    /// The id of the last transaction in `updates`.
    position: Uuid,
    last_transaction: LastTransactionId,
    locks: BTreeSet<String>,
}

impl Session {
    pub(super) async fn open(
        transport: Transport,
        cluster: Cluster,
        remote: Remote,
    ) -> Result<Self, Error> {
        let ours = Condition("name", "==", cluster.database().into());
        let mut session = Self {
            transport,
            cluster,
            remote,
            last_id: 0,
            monitors: Vec::new(),
            server: Replica::default(),
            updates: Vec::new(),
            position: Uuid::nil(),
            last_transaction: LastTransactionId::default(),
            locks: BTreeSet::new(),
        };
        let columns = ["model", "leader", "connected", "cid", "index"];
        let watch = MonitorRequest::new("Database", columns).only(ours);
        let reply = session.monitor_database(SERVER, vec![watch], Uuid::nil()).await?;
        session.handle_first_reply(SERVER, &reply)?;
        Ok(session)
    }

    /// Starts the session's only monitor, and returns whether the monitor resumes at `last_transaction`. If
    /// it does not resume, the first updates hold all the present rows, and the owner must forget
    /// the rows that it had.
    pub async fn monitor(
        &mut self,
        monitor_requests: Vec<MonitorRequest>,
        last_transaction: &LastTransactionId,
    ) -> Result<bool, Error> {
        let FirstUpdates { resumes, reply } =
            self.request_monitor(monitor_requests, last_transaction).await?;
        self.handle_first_reply(self.cluster.database(), &reply).map(|()| resumes)
    }

    /// Like [`Self::monitor`], for a caller that cannot hold all the first updates at once.
    /// [`Self::read_first`] must follow.
    pub async fn request_monitor(
        &mut self,
        monitor_requests: Vec<MonitorRequest>,
        last_transaction: &LastTransactionId,
    ) -> Result<FirstUpdates, Error> {
        // Until the updates are taken, the owner may hold either its old rows or none. So the saved
        // position is cleared, and a failure meanwhile leads to a full reload.
        let since = last_transaction.replace(Uuid::nil());
        self.last_transaction = last_transaction.clone();
        let reply = self.monitor_database(self.cluster.database(), monitor_requests, since).await?;
        // The reply starts with whether the monitor resumes, and is too large to parse for that alone.
        let resumes = reply.get().trim_start_matches('[').trim_start().starts_with("true");
        tracing::debug!(resumes, "monitoring {} on {}", self.cluster.database(), self.remote);
        Ok(FirstUpdates { resumes, reply })
    }

    /// Hands the first updates to `visit`, one at a time.
    pub fn read_first(
        &mut self,
        first: FirstUpdates,
        visit: impl FnMut(Update),
    ) -> Result<(), Error> {
        let (_, position, rows): MonitorReply<'_> = serde_json::from_str(first.reply.get())?;
        self.monitor_of(self.cluster.database())?.read(rows, visit)?;
        self.position = position;
        self.last_transaction.replace(position);
        Ok(())
    }

    /// Gives the monitor new conditions. When this returns, the rows that meet the new conditions
    /// are among the updates.
    pub async fn set_conditions(
        &mut self,
        monitor_requests: &[MonitorRequest],
    ) -> Result<(), Error> {
        let name = self.cluster.database();
        self.call("monitor_cond_change", (name, name, MonitorRequest::change(monitor_requests)))
            .await
            .map(drop)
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
        monitor_requests: Vec<MonitorRequest>,
        since: Uuid,
    ) -> Result<Box<RawValue>, Error> {
        let monitor = Monitor::new(&self.schema_of(name).await?, monitor_requests)?;
        let reply = self.call("monitor_cond_since", (name, name, &monitor.request, since)).await?;
        self.monitors.push((name, monitor));
        Ok(reply)
    }

    fn handle_first_reply(&mut self, name: &str, reply: &RawValue) -> Result<(), Error> {
        let (_, position, rows): MonitorReply<'_> = serde_json::from_str(reply.get())?;
        self.handle_update(name, position, rows)
    }

    fn monitor_of(&self, database: &str) -> Result<&Monitor, Error> {
        let found = self.monitors.iter().find(|(name, _)| *name == database);
        Ok(&found.ok_or(Error::Protocol("an update that nobody asked for".into()))?.1)
    }

    /// Takes the updates received so far, which end at the boundary of a transaction.
    pub fn take_updates(&mut self) -> Vec<Update> {
        self.last_transaction.replace(self.position);
        std::mem::take(&mut self.updates)
    }

    /// Waits until there are updates to take, or a lock is granted. This method is cancel safe. An
    /// idle owner must be waiting in this method, or the server's probes go unanswered.
    pub async fn changed(&mut self) -> Result<(), Error> {
        let held = self.locks.len();
        while self.updates.is_empty() && self.locks.len() == held {
            self.receive_one().await?;
        }
        Ok(())
    }

    /// Keeps receiving for the given time, so that updates accumulate.
    pub async fn receive_for(&mut self, time: Duration) -> Result<(), Error> {
        let listen = async {
            loop {
                self.receive_one().await?;
            }
        };
        timeout(time, listen).await.unwrap_or(Ok(()))
    }

    async fn receive_one(&mut self) -> Result<(), Error> {
        let message = self.transport.receive(self.cluster.patience()).await?;
        self.handle(&serde_json::from_slice(&message)?)
    }

    /// Joins the queue for a lock. Once granted, the lock is held until the session is dropped.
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

    /// Runs one transaction. When this returns, the transaction's changes are among the updates.
    /// After the outer error, it is unknown whether the transaction committed.
    pub async fn transact(
        &mut self,
        operations: &[Operation],
    ) -> Result<Result<(), TransactionError>, Error> {
        let mut params = vec![TransactParam::Database(self.cluster.database())];
        params.extend(operations.iter().map(TransactParam::Operation));
        let outcomes = serde_json::from_str(self.call("transact", params).await?.get())?;
        let refusal = TransactionError::find(outcomes);
        if refusal.as_ref().is_some_and(TransactionError::is_read_only) {
            self.cluster.note_read_only(&self.remote);
        }
        Ok(refusal.map_or(Ok(()), Err))
    }

    /// Returns the whole database as of one moment, as a file that a standalone server can serve.
    pub async fn dump(&mut self) -> Result<Vec<u8>, Error> {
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
        self.transport.send(&Request { id: self.last_id, method, params })?;
        timeout(REQUEST_DEADLINE + self.cluster.patience(), self.reply(method))
            .await
            .unwrap_or(Err(Error::Timeout))
    }

    async fn reply(&mut self, method: &'static str) -> Result<Box<RawValue>, Error> {
        loop {
            let bytes = self.transport.receive(self.cluster.patience()).await?;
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
                self.handle_update(name, position, tables)?;
            }
            Some(("echo", params)) => {
                self.transport.send(&json!({"id": message.id, "result": params, "error": null}))?;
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

    fn handle_update(
        &mut self,
        name: &str,
        position: Uuid,
        tables: &RawValue,
    ) -> Result<(), Error> {
        let mut updates = Vec::new();
        self.monitor_of(name)?.read(tables, |update| updates.push(update))?;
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
        // Only a new session is rejected. Once a session follows a leader, another session may well
        // hear of the leader's next log entry first.
        let is_behind =
            row.get("cid").uuids().any(|id| self.cluster.is_behind(id, row.get("index").int()));
        if is_behind && is_first { Err(Error::Behind) } else { Ok(()) }
    }
}
