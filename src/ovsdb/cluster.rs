//! The servers of one database, and the choice among them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use uuid::Uuid;

use super::transport::Transport;
use super::{Error, Session};
use crate::config::Servers;
use crate::net::{self, Connector};
use crate::types::Remote;

const CONNECT_DEADLINE: Duration = Duration::from_secs(5);
/// How long a connection to a server that has refused writes is delayed, so that the other servers
/// are preferred.
const READ_ONLY_DELAY: Duration = Duration::from_secs(1);
/// How long servers that are behind the highest raft index seen are rejected. After this time, the
/// cluster is taken to have been restored from a backup.
const STALE_SERVER_TIMEOUT: Duration = Duration::from_secs(30);
/// About three times what `ovsdb-server` takes to send a port's share of a cloud's rows.
const TIME_PER_PORT: Duration = Duration::from_micros(300);

#[derive(Clone)]
pub struct Cluster(Arc<Shared>, Role);

/// Which of a cluster's servers a client accepts.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Leader,
    LeaderOrRelay,
    Any,
}

struct Shared {
    database: &'static str,
    remotes: Vec<Remote>,
    tls: Option<Connector>,
    history: Mutex<History>,
}

#[derive(Default)]
struct History {
    /// A raft cluster's id, the highest log index seen in that cluster, and when the index was
    /// seen.
    highest_index: Option<(Uuid, i64, Instant)>,
    read_only: Option<Remote>,
    /// The time for which a server may be busy with sending its rows to some client.
    patience: Duration,
}

impl Cluster {
    pub fn new(servers: &Servers, database: &'static str) -> Result<Self, net::Error> {
        let tls = servers
            .tls
            .as_ref()
            .map(|files| Connector::new(files, servers.name.clone()))
            .transpose()?;
        Ok(Self(
            Shared { database, remotes: servers.remotes.clone(), tls, history: Mutex::default() }
                .into(),
            Role::Leader,
        ))
    }

    /// Also accepts a follower or a relay, for a client that takes no lock.
    pub fn any_member(self) -> Self {
        Self(self.0, Role::Any)
    }

    /// Also accepts a relay. A relay passes writes on to its cluster, but has locks of its own.
    pub fn or_relay(self) -> Self {
        Self(self.0, Role::LeaderOrRelay)
    }

    /// Allows for the time in which a server answers nobody, because it is sending some client the
    /// rows of this many ports. Giving up and asking again would keep it busy for ever.
    pub fn expect_ports(&self, ports: usize) {
        self.history().patience =
            TIME_PER_PORT.saturating_mul(ports.try_into().unwrap_or(u32::MAX));
    }

    /// Allows for the largest cloud, for a command that reads every row before it knows how many.
    pub fn of_any_size(self) -> Self {
        self.expect_ports(1_000_000);
        self
    }

    pub(super) fn patience(&self) -> Duration {
        self.history().patience
    }

    pub(super) fn accepts(&self, is_leader: bool, is_relay: bool) -> bool {
        match self.1 {
            Role::Leader => is_leader,
            Role::LeaderOrRelay => is_leader || is_relay,
            Role::Any => true,
        }
    }

    /// Connects to the leader. Every server is tried at once, so a server that does not answer
    /// delays nothing.
    pub async fn connect(&self) -> Result<Session, Error> {
        let mut attempts: JoinSet<_> =
            self.0.remotes.iter().map(|remote| self.clone().attempt(remote.clone())).collect();
        let mut failures = Vec::new();
        while let Some(Ok(outcome)) = attempts.join_next().await {
            match outcome {
                Ok(session) => return Ok(session),
                Err(failure) => failures.push(failure),
            }
        }
        failures.sort();
        Err(Error::Connect(failures.join("; ")))
    }

    async fn attempt(self, remote: Remote) -> Result<Session, String> {
        if self.0.remotes.len() > 1 && self.history().read_only.as_ref() == Some(&remote) {
            sleep(READ_ONLY_DELAY).await;
        }
        let open = async {
            let transport = Transport::connect(&remote, self.0.tls.as_ref()).await?;
            Session::open(transport, self.clone(), remote.clone()).await
        };
        let outcome = timeout(CONNECT_DEADLINE, open).await.unwrap_or(Err(Error::Timeout));
        outcome.map_err(|error| format!("{remote}: {error}"))
    }

    pub(super) fn database(&self) -> &'static str {
        self.0.database
    }

    /// Remembers that a server has refused a write. The standby of an active-backup pair calls
    /// itself the leader, and can be recognised only by its refusals.
    pub(super) fn note_read_only(&self, remote: &Remote) {
        self.history().read_only = Some(remote.clone());
    }

    /// Records a server's raft log index, and returns whether another server recently had a higher
    /// index.
    pub(super) fn is_behind(&self, cluster: Uuid, index: i64) -> bool {
        let highest_index = &mut self.history().highest_index;
        let is_behind = highest_index.is_some_and(|(id, seen, when)| {
            id == cluster && index < seen && when.elapsed() < STALE_SERVER_TIMEOUT
        });
        if !is_behind {
            *highest_index = Some((cluster, index, Instant::now()));
        }
        is_behind
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.0.history.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
