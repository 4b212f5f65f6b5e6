//! The servers of one database, and the choice among them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use uuid::Uuid;

use super::link::Link;
use super::{Error, Session};
use crate::config::Servers;
use crate::net::{self, Connector};
use crate::types::Remote;

const CONNECT_DEADLINE: Duration = Duration::from_secs(5);
/// The start that the other servers get on one that has refused our writes.
const HANDICAP: Duration = Duration::from_secs(1);
/// How long we hold out for a server as far on as one that we have seen. After that the
/// cluster must have been restored from a backup.
const MEMORY: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Cluster(Arc<Shared>, Role);

/// Which servers will do.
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
    /// A raft cluster's id, the highest index seen in it, and when.
    furthest: Option<(Uuid, i64, Instant)>,
    read_only: Option<Remote>,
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

    /// Lets a follower or a relay serve, for a client that takes no lock.
    pub fn any_member(self) -> Self {
        Self(self.0, Role::Any)
    }

    /// Lets a relay serve too. It passes writes on to its cluster, but has locks of its own.
    pub fn or_relay(self) -> Self {
        Self(self.0, Role::LeaderOrRelay)
    }

    pub(super) fn accepts(&self, is_leader: bool, is_relay: bool) -> bool {
        match self.1 {
            Role::Leader => is_leader,
            Role::LeaderOrRelay => is_leader || is_relay,
            Role::Any => true,
        }
    }

    /// Connects to the leader. Every server is tried at once, so a silent one delays nothing.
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
            sleep(HANDICAP).await;
        }
        let open = async {
            let link = Link::connect(&remote, self.0.tls.as_ref()).await?;
            Session::open(link, self.clone(), remote.clone()).await
        };
        let outcome = timeout(CONNECT_DEADLINE, open).await.unwrap_or(Err(Error::Silent));
        outcome.map_err(|error| format!("{remote}: {error}"))
    }

    pub(super) fn database(&self) -> &'static str {
        self.0.database
    }

    /// The standby of an active-backup pair calls itself the leader, and only refuses writes.
    pub(super) fn note_read_only(&self, remote: &Remote) {
        self.history().read_only = Some(remote.clone());
    }

    /// Records how far a server's log has come, and says whether another's had come further.
    pub(super) fn is_behind(&self, cluster: Uuid, index: i64) -> bool {
        let furthest = &mut self.history().furthest;
        let is_behind = furthest.is_some_and(|(id, seen, when)| {
            id == cluster && index < seen && when.elapsed() < MEMORY
        });
        if !is_behind {
            *furthest = Some((cluster, index, Instant::now()));
        }
        is_behind
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.0.history.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
