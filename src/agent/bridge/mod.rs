//! Bridge handles, which keep one extension's flows installed and separate from everyone else's.

mod cookie;
mod flow;
mod ofctl;
mod removal_monitor;

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::{Arc, Once};

use tokio::net::UnixStream;
use tokio::sync::{Mutex, Notify};

use super::Result;
use super::supervisor::Shared;
use crate::worker::Retry;
pub(super) use cookie::Cookie;
pub use flow::Flow;
use flow::index_by_key;
use ofctl::FlowKey;
use removal_monitor::RemovalMonitor;

/// The traffic that a flow or a port has counted so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counters {
    /// The number of Ethernet frames.
    pub packets: u64,
    /// The number of bytes, including Ethernet headers.
    pub bytes: u64,
}

/// One extension's handle to one bridge.
///
/// The handle's flows carry the extension's cookie, and the handle can change or remove no other
/// flows. They are reinstalled whenever something removes them, so a change made while Open vSwitch
/// is down takes effect later.
#[derive(Clone)]
pub struct Bridge(Arc<Inner>);

type KeyedFlows<'a> = Vec<(&'a FlowKey, &'a Flow)>;

struct Inner {
    name: String,
    socket: PathBuf,
    cookie: Cookie,
    shared: Arc<Shared>,
    wanted: Mutex<BTreeMap<FlowKey, Flow>>,
    maintainer: Once,
}

impl Bridge {
    /// The bridge's name in Open vSwitch.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Adds flows, all or none. A new flow replaces this extension's flow with the same table,
    /// priority and match. If such a flow belongs to someone else, the call fails.
    pub async fn add(&self, flows: &[Flow]) -> Result {
        let mut wanted = self.0.wanted.lock().await;
        let mut all = wanted.clone();
        all.extend(index_by_key(flows, &wanted).await?);
        self.apply(&mut wanted, all).await
    }

    /// Removes this extension's flows that have the same table, priority and match as any of
    /// `flows`.
    pub async fn remove(&self, flows: &[Flow]) -> Result {
        let mut wanted = self.0.wanted.lock().await;
        let (removed, mut rest) = (index_by_key(flows, &wanted).await?, wanted.clone());
        rest.retain(|key, _| !removed.contains_key(key));
        self.apply(&mut wanted, rest).await
    }

    /// Replaces all of this extension's flows on the bridge with `flows`, in one step. Flows that
    /// stay keep their counters.
    pub async fn replace(&self, flows: &[Flow]) -> Result {
        let mut wanted = self.0.wanted.lock().await;
        let all = index_by_key(flows, &wanted).await?;
        self.apply(&mut wanted, all).await
    }

    /// Returns the traffic that has matched each of this extension's flows since the flow was
    /// installed.
    pub async fn counters(&self) -> Result<Vec<(Flow, Counters)>> {
        let (found, wanted) = (
            ofctl::flows(&self.0.socket, &self.0.cookie.filter()).await?,
            self.0.wanted.lock().await,
        );
        Ok(found
            .into_iter()
            .filter_map(|it| Some((wanted.get(&it.key)?.clone(), it.counters)))
            .collect())
    }

    /// Returns what the bridge has received and sent on each port, by OpenFlow port number.
    pub(super) async fn port_counters(&self) -> Result<BTreeMap<u32, [Counters; 2]>> {
        Ok(ofctl::ports(&self.0.socket).await?)
    }

    pub(super) fn new(name: &str, cookie: Cookie, shared: Arc<Shared>) -> Self {
        Self(
            Inner {
                name: name.into(),
                socket: socket(&shared, name),
                cookie,
                shared,
                wanted: Mutex::default(),
                maintainer: Once::new(),
            }
            .into(),
        )
    }

    async fn apply(
        &self,
        wanted: &mut BTreeMap<FlowKey, Flow>,
        new: BTreeMap<FlowKey, Flow>,
    ) -> Result {
        let cookie = self.0.cookie;
        let added = Vec::from_iter(new.iter().filter(|(key, flow)| wanted.get(key) != Some(flow)));
        let gone = wanted.iter().filter(|(key, _)| !new.contains_key(key));
        let removals =
            String::from_iter(gone.map(|(_, flow)| {
                format!("delete_strict {},{}\n", cookie.filter(), flow.key_text())
            }));
        let change = async {
            let _lock = self.0.shared.flows.lock().await;
            let (free, taken) = self.partition(added).await?;
            if let Some((_, flow)) = taken.first() {
                return Err(format!(
                    "{} already has another's flow at {}",
                    self.0.name,
                    flow.key_text()
                )
                .into());
            }
            Ok(ofctl::change(&self.0.socket, &(removals + &self.additions(&free))).await?)
        };
        let outcome: Result = change.await;
        if outcome.is_err() && self.is_up().await {
            return outcome;
        }
        *wanted = new;
        if !wanted.is_empty() {
            self.0.maintainer.call_once(|| drop(tokio::spawn(self.clone().maintain_flows())));
        }
        Ok(())
    }

    /// Whether the bridge answers a request. An ovs-vswitchd that is shutting down may still accept
    /// a connection, but answers nothing.
    async fn is_up(&self) -> bool {
        ofctl::flows(&self.0.socket, &self.0.cookie.filter()).await.is_ok()
    }

    /// Splits flows into those whose keys are free, and those whose keys someone else's flow has
    /// taken. OpenFlow would let an addition replace that other flow, whatever its cookie.
    async fn partition<'a>(
        &self,
        flows: KeyedFlows<'a>,
    ) -> Result<(KeyedFlows<'a>, KeyedFlows<'a>)> {
        let mut taken = BTreeSet::new();
        for table in BTreeSet::from_iter(flows.iter().map(|(_, flow)| flow.table)) {
            let found = ofctl::flows(&self.0.socket, &format!("table={table}")).await?.into_iter();
            taken.extend(
                found.filter(|it| !self.0.cookie.is_same_extension(it.cookie)).map(|it| it.key),
            );
        }
        Ok(flows.into_iter().partition(|(key, _)| !taken.contains(key)))
    }

    fn additions(&self, flows: &[(&FlowKey, &Flow)]) -> String {
        let line = |(_, flow): &(_, &Flow)| {
            format!("add cookie={},send_flow_rem,{}", self.0.cookie, flow.line())
        };
        flows.iter().map(line).collect()
    }

    /// Reinstalls the extension's flows whenever some of them may have been removed.
    async fn maintain_flows(self) {
        let mut retry = Retry::new("keep flows in place");
        loop {
            let Err(error) = self.watch_and_restore(&mut retry).await;
            retry.failed(std::io::Error::other(format!("{}: {error}", self.0.name))).await;
        }
    }

    async fn watch_and_restore(&self, retry: &mut Retry) -> Result<Infallible> {
        let (mut monitor, removed) =
            (RemovalMonitor::connect(&self.0.socket).await?, Notify::new());
        let listen = async {
            loop {
                monitor.removal(self.0.cookie).await?;
                removed.notify_one();
            }
        };
        let restore = async {
            loop {
                self.restore().await?;
                retry.succeeded();
                removed.notified().await;
            }
        };
        tokio::select! {
            ended = listen => ended,
            ended = restore => ended,
        }
    }

    /// Makes the extension's flows on the bridge equal to the wanted flows.
    async fn restore(&self) -> Result {
        let (wanted, cookie) = (self.0.wanted.lock().await, self.0.cookie);
        let _lock = self.0.shared.flows.lock().await;
        let found = ofctl::flows(&self.0.socket, &cookie.filter()).await?;
        let unwanted = found.iter().filter(|it| !wanted.contains_key(&it.key));
        let removals = String::from_iter(unwanted.map(|it| {
            format!("delete_strict {},table={},{}\n", cookie.filter(), it.key.0, it.key.1)
        }));
        let (free, taken) = self.partition(wanted.iter().collect()).await?;
        taken.iter().for_each(|(_, flow)| {
            tracing::warn!(
                "another's flow on {} has taken the place of ours at {}",
                self.0.name,
                flow.key_text()
            )
        });
        ofctl::change(&self.0.socket, &removals).await?;
        // A flow that is refused, say for a group that has gone, must not keep the other flows out.
        // So a refused batch is split in half and tried again.
        let (mut batches, mut outcome) = (vec![&free[..]], Ok(()));
        while let Some(batch) = batches.pop() {
            match ofctl::change(&self.0.socket, &self.additions(batch)).await {
                Ok(()) => {}
                Err(_) if batch.len() > 1 && self.is_up().await => {
                    batches.extend(batch.chunks(batch.len().div_ceil(2)));
                }
                Err(error) => outcome = Err(error.into()),
            }
        }
        outcome
    }
}

fn socket(shared: &Shared, bridge: &str) -> PathBuf {
    shared.config.ovs_run_dir.join(format!("{bridge}.mgmt"))
}

/// Removes the agent's flows whose cookies are stale. A bridge that is down has no flows, and is
/// skipped.
pub(super) async fn remove_stale_flows(
    shared: Arc<Shared>,
    bridges: Vec<String>,
    is_stale: impl Fn(Cookie) -> bool,
) {
    for bridge in bridges {
        let (socket, mut retry) = (socket(&shared, &bridge), Retry::new("remove stale flows"));
        let attempt = async || {
            let found = ofctl::flows(&socket, &Cookie::any()).await?;
            let stale = BTreeSet::from_iter(
                found.into_iter().map(|it| it.cookie).filter(|cookie| is_stale(*cookie)),
            );
            ofctl::change(
                &socket,
                &String::from_iter(
                    stale.iter().map(|cookie| format!("delete {}\n", cookie.filter())),
                ),
            )
            .await
        };
        while UnixStream::connect(&socket).await.is_ok()
            && let Err(error) = attempt().await
        {
            retry.failed(error).await;
        }
    }
}

/// Removes the flows of extensions that are no longer enabled.
pub(super) async fn remove_disabled_extensions_flows(shared: Arc<Shared>, bridges: Vec<String>) {
    let enabled = Vec::from_iter(shared.config.extensions.keys().map(|name| Cookie::new(name)));
    remove_stale_flows(shared, bridges, |other| {
        !enabled.iter().any(|cookie| cookie.is_same_extension(other))
    })
    .await;
}
