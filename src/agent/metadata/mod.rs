//! Serves Nova's metadata to guests.
//!
//! Each network with a port on this host has a namespace, which is plugged in as that network's
//! metadata port. The agent holds one listening socket in each namespace. Namespaces outlive the
//! agent, so a restarted agent finds them unchanged. A segment that has a logical switch of its
//! own counts as a network here.

mod guests;
mod namespace;
mod plug;
mod proxy;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio::task::JoinSet;

use super::host::switch_of;
use super::{Api, Database, Event, Extension, Local, Need, Port, Result, Row};
use crate::kinds::port::METADATA_PREFIX;
use crate::telemetry::ErrorLog;
use crate::types::ip;
use crate::worker::until;
use namespace::{Built, NamespaceSpec, NetworkId};
use proxy::Proxy;

const BINDING: &str = "Port_Binding";
/// How long a network that could not be served waits for the next attempt.
const RETRY_DELAY: Duration = Duration::from_secs(2);

/// The metadata extension. Its handlers only signal that something has changed, and the [`Reconciler`]
/// then reads the current state.
pub(super) struct Metadata {
    api: Api,
    proxy: Arc<Proxy>,
    change: Arc<Notify>,
}

impl Extension for Metadata {
    const NAME: &'static str = "metadata";

    fn needs() -> Vec<Need> {
        vec![
            Need::new(Database::Southbound, BINDING, &["logical_port", "type", "mac"]).only(
                "external_ids:neutron:device_id",
                METADATA_PREFIX,
                Local::Network,
            ),
            // The extension's own interfaces may be taken off the bridge, or lose their devices.
            Need::new(Database::Switch, "Interface", &["ofport", "link_state"]),
            // This table gives the name of the integration bridge.
            Need::new(Database::Switch, "Open_vSwitch", &["external_ids"]),
        ]
    }

    fn new(api: Api) -> Result<Self> {
        Ok(Self { proxy: Proxy::new(&api)?.into(), api, change: Arc::default() })
    }

    async fn start(&mut self) -> Result {
        // A reboot removes the namespaces, but leaves their interfaces on the bridge.
        let view = self.api.view();
        let plugged =
            view.host.interfaces.values().filter_map(|it| it.metadata.as_ref()?.parse().ok());
        let reconciler = Reconciler {
            api: self.api.clone(),
            proxy: self.proxy.clone(),
            networks: namespace::all()?
                .chain(plugged)
                .map(|id| (id, NamespaceState::default()))
                .collect(),
        };
        self.api.spawn(reconciler.run(self.change.clone()));
        Ok(())
    }

    async fn handle_port(&mut self, _: &Port) -> Result {
        self.change.notify_one();
        Ok(())
    }

    async fn delete_port(&mut self, _: &Port) -> Result {
        self.change.notify_one();
        Ok(())
    }

    async fn handle_row(&mut self, _: Event, _: &Row) -> Result {
        self.change.notify_one();
        Ok(())
    }
}

/// Keeps a namespace for exactly those networks that need one.
struct Reconciler {
    api: Api,
    proxy: Arc<Proxy>,
    networks: BTreeMap<NetworkId, NamespaceState>,
}

/// The state of one network's namespace.
#[derive(Default)]
struct NamespaceState {
    built: Option<NamespaceSpec>,
    /// The namespace's inode, and the task that accepts connections in the namespace.
    listener: Option<(u64, JoinSet<()>)>,
    /// After a failure or a repair, nothing more is tried for this network until this time.
    retry_at: Option<Instant>,
    error_log: ErrorLog,
}

impl Reconciler {
    async fn run(mut self, change: Arc<Notify>) -> Result {
        loop {
            let wanted = self.wanted();
            for id in BTreeSet::from_iter(wanted.keys().chain(self.networks.keys()).copied()) {
                self.reconcile(id, wanted.get(&id)).await;
            }
            tokio::select! {
                () = change.notified() => {}
                () = until(self.networks.values().filter_map(|state| state.retry_at).min()) => {}
            }
        }
    }

    fn wanted(&self) -> BTreeMap<NetworkId, NamespaceSpec> {
        let (view, addresses) = (self.api.view(), self.api.config().metadata.addresses);
        let spec = |row: Row| {
            let key = |name| row.key("external_ids", name);
            let network: NetworkId =
                key("neutron:device_id")?.strip_prefix(METADATA_PREFIX)?.parse().ok()?;
            // Anyone can give a port that device id, but only the server makes a local port.
            let is_genuine =
                row.text("type") == "localport" && switch_of(key)? == network.to_string();
            let own =
                key("neutron:cidrs").unwrap_or_default().split(' ').filter_map(ip::parse_prefix);
            let spec = NamespaceSpec {
                network,
                port: row.text("logical_port").into(),
                mac: row.text("mac").split(' ').next()?.parse().ok()?,
                mtu: key("neutron:mtu").and_then(|mtu| mtu.parse().ok()).unwrap_or(1500),
                addresses: own
                    .map(|prefix| prefix.addr())
                    .chain([addresses.v4.into(), addresses.v6.into()])
                    .collect(),
                bridge: view.host.bridge.clone(),
                is_userspace: view.host.is_userspace,
            };
            is_genuine.then_some((network, spec))
        };
        self.api.rows(BINDING).into_iter().filter_map(spec).collect()
    }

    /// Builds, repairs or removes one network's namespace. A failure is logged and retried, and
    /// affects no other network.
    async fn reconcile(&mut self, id: NetworkId, wanted: Option<&NamespaceSpec>) {
        let state = self.networks.entry(id).or_default();
        state.retry_at = state.retry_at.filter(|end| Instant::now() < *end);
        let outcome = match wanted {
            _ if state.retry_at.is_some() => return,
            Some(spec) => state.build(spec, &self.api, &self.proxy).await,
            None => state.tear_down(id, &self.api).await,
        };
        match outcome {
            Ok(()) if wanted.is_none() => drop(self.networks.remove(&id)),
            Ok(()) => {
                state.error_log.recovered(&format!("network {id} has its metadata service again"))
            }
            Err(error) => {
                state
                    .error_log
                    .report(&format!("cannot tend the metadata service of network {id}"), &*error);
                (state.built, state.retry_at) = (None, Some(Instant::now() + RETRY_DELAY));
            }
        }
    }
}

impl NamespaceState {
    async fn build(&mut self, spec: &NamespaceSpec, api: &Api, proxy: &Arc<Proxy>) -> Result {
        let (view, name) = (api.view(), namespace::outer_interface(spec.network));
        let mut interface = view.host.interfaces.get(&name);
        let is_broken = interface.is_some_and(|it| it.is_broken);
        let is_on_wrong_bridge = interface.is_some_and(|it| it.bridge != spec.bridge);
        if self.built.as_ref() != Some(spec) || is_broken || is_on_wrong_bridge {
            self.retry_at =
                (self.built.is_some() && is_broken).then(|| Instant::now() + RETRY_DELAY);
            let known = self.listener.as_ref().map(|(inode, _)| *inode);
            let Built { inode, socket, has_new_interface } =
                namespace::build(spec.clone(), known).await?;
            if let Some(socket) = socket {
                let mut task = JoinSet::new();
                task.spawn(proxy.clone().serve(spec.network, TcpListener::from_std(socket)?));
                self.listener = Some((inode, task));
                tracing::info!("serving metadata on network {}", spec.network);
            }
            // Open vSwitch may hold on to the old device of that name.
            if (has_new_interface || is_on_wrong_bridge) && interface.take().is_some() {
                plug::detach(api, &name).await?;
            }
            self.built = Some(spec.clone());
        }
        if interface.is_none_or(|it| it.port.as_ref() != Some(&spec.port) || it.metadata.is_none())
        {
            plug::attach(api, spec, &name).await?;
        }
        Ok(())
    }

    async fn tear_down(&mut self, id: NetworkId, api: &Api) -> Result {
        (self.built, self.listener) = (None, None);
        plug::detach(api, &namespace::outer_interface(id)).await?;
        namespace::remove(id).await
    }
}
