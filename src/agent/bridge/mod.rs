//! Bridge handles, which keep one extension's flows in place and apart from all others.

mod cookie;
mod flow;
mod ofctl;
mod sentry;

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::{Arc, Once};

use tokio::net::UnixStream;
use tokio::sync::{Mutex, Notify};

use super::Result;
use super::supervisor::Shared;
use crate::sync::Retry;
pub(super) use cookie::Cookie;
pub use flow::Flow;
use flow::locate;
use ofctl::Slot;
use sentry::Sentry;

/// Traffic so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Counters {
    /// Ethernet frames.
    pub packets: u64,
    /// With their Ethernet headers.
    pub bytes: u64,
}

/// One extension's hold on one bridge.
///
/// Its flows carry the extension's cookie, and it can change or remove no others. They are put
/// back whenever something removes them, so a change while Open vSwitch is down is made later.
#[derive(Clone)]
pub struct Bridge(Arc<Inner>);

type Placed<'a> = Vec<(&'a Slot, &'a Flow)>;

struct Inner {
    name: String,
    socket: PathBuf,
    cookie: Cookie,
    shared: Arc<Shared>,
    wanted: Mutex<BTreeMap<Slot, Flow>>,
    keeper: Once,
}

impl Bridge {
    /// Its name in Open vSwitch.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Adds flows, all or none. One with the table, priority and match of a flow of its own
    /// replaces that. If that flow is another's, it is an error.
    pub async fn add(&self, flows: &[Flow]) -> Result {
        let mut wanted = self.0.wanted.lock().await;
        let mut all = wanted.clone();
        all.extend(locate(flows, &wanted).await?);
        self.apply(&mut wanted, all).await
    }

    /// Removes its own flows that have the table, priority and match of these.
    pub async fn remove(&self, flows: &[Flow]) -> Result {
        let mut wanted = self.0.wanted.lock().await;
        let (removed, mut rest) = (locate(flows, &wanted).await?, wanted.clone());
        rest.retain(|slot, _| !removed.contains_key(slot));
        self.apply(&mut wanted, rest).await
    }

    /// Makes these all of its flows, in one step. Those that stay keep their counters.
    pub async fn replace(&self, flows: &[Flow]) -> Result {
        let mut wanted = self.0.wanted.lock().await;
        let all = locate(flows, &wanted).await?;
        self.apply(&mut wanted, all).await
    }

    /// What has matched each of its flows since that was put in.
    pub async fn counters(&self) -> Result<Vec<(Flow, Counters)>> {
        let (found, wanted) = (
            ofctl::flows(&self.0.socket, &self.0.cookie.filter()).await?,
            self.0.wanted.lock().await,
        );
        Ok(found
            .into_iter()
            .filter_map(|it| Some((wanted.get(&it.slot)?.clone(), it.counters)))
            .collect())
    }

    /// What the bridge has received and sent on each port, by number.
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
                keeper: Once::new(),
            }
            .into(),
        )
    }

    async fn apply(&self, wanted: &mut BTreeMap<Slot, Flow>, new: BTreeMap<Slot, Flow>) -> Result {
        let cookie = self.0.cookie;
        let added =
            Vec::from_iter(new.iter().filter(|(slot, flow)| wanted.get(slot) != Some(flow)));
        let gone = wanted.iter().filter(|(slot, _)| !new.contains_key(slot));
        let removals = String::from_iter(
            gone.map(|(_, flow)| format!("delete_strict {},{}\n", cookie.filter(), flow.place())),
        );
        let change = async {
            let _turn = self.0.shared.flows.lock().await;
            let (free, taken) = self.partition(added).await?;
            if let Some((_, flow)) = taken.first() {
                return Err(format!(
                    "{} already has another's flow at {}",
                    self.0.name,
                    flow.place()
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
            self.0.keeper.call_once(|| drop(tokio::spawn(self.clone().keep())));
        }
        Ok(())
    }

    /// An ovs-vswitchd that is ending may still take a connection, but answers none.
    async fn is_up(&self) -> bool {
        ofctl::flows(&self.0.socket, &self.0.cookie.filter()).await.is_ok()
    }

    /// The flows whose slots are free for us, and those in which another's flow stands. OpenFlow
    /// would let an addition replace that, whatever its cookie.
    async fn partition<'a>(&self, flows: Placed<'a>) -> Result<(Placed<'a>, Placed<'a>)> {
        let mut taken = BTreeSet::new();
        for table in BTreeSet::from_iter(flows.iter().map(|(_, flow)| flow.table)) {
            let found = ofctl::flows(&self.0.socket, &format!("table={table}")).await?.into_iter();
            taken.extend(
                found.filter(|it| !self.0.cookie.is_same_extension(it.cookie)).map(|it| it.slot),
            );
        }
        Ok(flows.into_iter().partition(|(slot, _)| !taken.contains(slot)))
    }

    fn additions(&self, flows: &[(&Slot, &Flow)]) -> String {
        let line = |(_, flow): &(_, &Flow)| {
            format!("add cookie={},send_flow_rem,{}", self.0.cookie, flow.line())
        };
        flows.iter().map(line).collect()
    }

    /// Puts the flows back whenever some may have gone.
    async fn keep(self) {
        let mut retry = Retry::new("keep flows in place");
        loop {
            let Err(error) = self.guard(&mut retry).await;
            retry.failed(std::io::Error::other(format!("{}: {error}", self.0.name))).await;
        }
    }

    async fn guard(&self, retry: &mut Retry) -> Result<Infallible> {
        let (mut sentry, doubt) = (Sentry::post(&self.0.socket).await?, Notify::new());
        let listen = async {
            loop {
                sentry.removal(self.0.cookie).await?;
                doubt.notify_one();
            }
        };
        let restore = async {
            loop {
                self.restore().await?;
                retry.succeeded();
                doubt.notified().await;
            }
        };
        tokio::select! {
            ended = listen => ended,
            ended = restore => ended,
        }
    }

    /// Makes its flows on the bridge those that are wanted.
    async fn restore(&self) -> Result {
        let (wanted, cookie) = (self.0.wanted.lock().await, self.0.cookie);
        let _turn = self.0.shared.flows.lock().await;
        let found = ofctl::flows(&self.0.socket, &cookie.filter()).await?;
        let strays = found.iter().filter(|it| !wanted.contains_key(&it.slot));
        let removals = String::from_iter(strays.map(|it| {
            format!("delete_strict {},table={},{}\n", cookie.filter(), it.slot.0, it.slot.1)
        }));
        let (free, taken) = self.partition(wanted.iter().collect()).await?;
        taken.iter().for_each(|(_, flow)| {
            tracing::warn!(
                "another's flow on {} has taken the place of ours at {}",
                self.0.name,
                flow.place()
            )
        });
        ofctl::change(&self.0.socket, &removals).await?;
        // A flow that is refused, say for a group that has gone, must keep no other out.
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
    shared.config.switch_folder.join(format!("{bridge}.mgmt"))
}

/// Removes the agent's flows whose cookies are stale. A bridge that is down has none.
pub(super) async fn sweep(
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

/// Removes the flows of extensions that are no longer chosen.
pub(super) async fn sweep_retired(shared: Arc<Shared>, bridges: Vec<String>) {
    let chosen = Vec::from_iter(shared.config.extensions.keys().map(|name| Cookie::new(name)));
    sweep(shared, bridges, |other| !chosen.iter().any(|cookie| cookie.is_same_extension(other)))
        .await;
}
