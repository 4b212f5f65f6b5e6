//! JSON-RPC with the leader of one database: transactions, a monitor and a lock.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::link::Link;
use super::monitor::Monitor;
use super::{Condition, Error, Operation, Refusal, Replica, Update, Watch};
use crate::types::Remote;

const CONNECT_DEADLINE: Duration = Duration::from_secs(5);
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

pub struct Session {
    link: Link,
    database: &'static str,
    last_id: u64,
    /// Each is named after its database.
    monitors: Vec<(&'static str, Monitor)>,
    server: Replica,
    updates: Vec<Update>,
    has_lock: bool,
}

impl Session {
    /// Connects to the first of `remotes` that leads `database`. The session fails as soon as
    /// that server stops leading, because each member of a cluster has its own locks.
    pub async fn connect(remotes: &[Remote], database: &'static str) -> Result<Self, Error> {
        let mut failure = Error::NoRemote;
        for remote in remotes {
            let opened = timeout(CONNECT_DEADLINE, Self::open(remote, database)).await;
            match opened.unwrap_or(Err(Error::Silent)) {
                Ok(session) => return Ok(session),
                Err(error) => failure = Error::Connect(remote.clone(), error.into()),
            }
        }
        Err(failure)
    }

    async fn open(remote: &Remote, database: &'static str) -> Result<Self, Error> {
        let mut session = Self {
            link: Link::connect(remote).await?,
            database,
            last_id: 0,
            monitors: Vec::new(),
            server: Replica::default(),
            updates: Vec::new(),
            has_lock: false,
        };
        let ours = Condition("name", "==", database.into());
        let watch = Watch::new("Database", ["leader", "connected"]).only(ours);
        session.monitor_database(SERVER, vec![watch]).await?;
        Ok(session)
    }

    /// Starts the session's one monitor. The present rows are its first updates.
    pub async fn monitor(&mut self, watches: Vec<Watch>) -> Result<(), Error> {
        self.monitor_database(self.database, watches).await
    }

    async fn monitor_database(
        &mut self,
        name: &'static str,
        watches: Vec<Watch>,
    ) -> Result<(), Error> {
        let schema = self.call("get_schema", [name]).await?;
        let monitor = Monitor::new(&serde_json::from_str(schema.get())?, watches)?;
        let rows = self.call("monitor_cond", (name, name, &monitor.request)).await?;
        self.monitors.push((name, monitor));
        self.absorb(name, &rows)
    }

    /// The updates received so far. They end at the boundary of a transaction.
    pub fn take_updates(&mut self) -> Vec<Update> {
        std::mem::take(&mut self.updates)
    }

    /// Waits until there are updates to take, or the lock changes hands. Cancelling it loses
    /// nothing. An idle owner must be waiting here, or the server's probes go unanswered.
    pub async fn changed(&mut self) -> Result<(), Error> {
        let had_lock = self.has_lock;
        while self.updates.is_empty() && self.has_lock == had_lock {
            let message = self.link.receive().await?;
            self.handle(&serde_json::from_slice(&message)?)?;
        }
        Ok(())
    }

    /// Joins the queue for a lock, which is held until the session is dropped or it is stolen.
    pub async fn request_lock(&mut self, name: &str) -> Result<(), Error> {
        let reply = self.call("lock", [name]).await?;
        self.has_lock = serde_json::from_str::<Value>(reply.get())?["locked"] == true;
        Ok(())
    }

    pub fn has_lock(&self) -> bool {
        self.has_lock
    }

    /// Runs one transaction. When it returns, what it changed is among the updates.
    /// After the outer error it is unknown whether it committed.
    pub async fn transact(
        &mut self,
        operations: &[Operation],
    ) -> Result<Result<(), Refusal>, Error> {
        let mut params = vec![TransactParam::Database(self.database)];
        params.extend(operations.iter().map(TransactParam::Operation));
        let outcomes = serde_json::from_str(self.call("transact", params).await?.get())?;
        Ok(Refusal::find(outcomes).map_or(Ok(()), Err))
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
            Some(("update2", params)) => {
                let (name, tables): (&str, &RawValue) = serde_json::from_str(params.get())?;
                self.absorb(name, tables)?;
            }
            Some(("echo", params)) => {
                self.link.send(&json!({"id": message.id, "result": params, "error": null}))?;
            }
            Some(("locked", _)) => self.has_lock = true,
            Some(("stolen", _)) => self.has_lock = false,
            Some(("monitor_canceled", _)) => return Err(Error::Closed),
            _ => {}
        }
        Ok(())
    }

    fn absorb(&mut self, name: &str, tables: &RawValue) -> Result<(), Error> {
        let monitor = self.monitors.iter().find(|(database, _)| *database == name);
        let (_, monitor) =
            monitor.ok_or(Error::Protocol("an update that nobody asked for".into()))?;
        let updates = monitor.read(tables)?;
        if name != SERVER {
            self.updates.extend(updates);
            return Ok(());
        }
        self.server.extend(updates);
        let (_, row) =
            self.server.rows("Database").next().ok_or(Error::NoDatabase(self.database))?;
        let leads = ["leader", "connected"].iter().all(|flag| row.get(flag).bool() == Some(true));
        if leads { Ok(()) } else { Err(Error::NotLeader) }
    }
}
