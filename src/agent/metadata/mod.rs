//! Serves Nova's metadata to guests.
//!
//! Each network with a port here has a namespace, which is plugged in as that network's metadata
//! port. The agent holds one listening socket in each. Namespaces outlive the agent, so a
//! restart finds them as it left them.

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

use super::{Api, Database, Event, Extension, Local, Need, Port, Result, Row};
use crate::model::METADATA_PREFIX;
use crate::ovn::row_name;
use crate::sync::until;
use crate::telemetry::Trouble;
use crate::types::ip;
use namespace::{Built, NetworkId, Wiring};
use proxy::Proxy;

const BINDING: &str = "Port_Binding";
/// How long a network that could not be served waits for the next attempt.
const RETRY: Duration = Duration::from_secs(2);

/// Its handlers only say that something has changed. The [`Keeper`] looks for itself.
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
            // Its own interfaces may be taken off the bridge, or lose their devices.
            Need::new(Database::Switch, "Interface", &["ofport", "link_state"]),
            // For the name of the integration bridge.
            Need::new(Database::Switch, "Open_vSwitch", &["external_ids"]),
        ]
    }

    fn new(api: Api) -> Result<Self> {
        Ok(Self { proxy: Proxy::new(&api)?.into(), api, change: Arc::default() })
    }

    async fn start(&mut self) -> Result {
        // A reboot takes the namespaces, and leaves their interfaces on the bridge.
        let view = self.api.view();
        let plugged =
            view.host.interfaces.values().filter_map(|it| it.metadata.as_ref()?.parse().ok());
        let keeper = Keeper {
            api: self.api.clone(),
            proxy: self.proxy.clone(),
            networks: namespace::all()?.chain(plugged).map(|id| (id, Site::default())).collect(),
        };
        self.api.spawn(keeper.run(self.change.clone()));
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

/// Keeps a namespace for just the networks that need one.
struct Keeper {
    api: Api,
    proxy: Arc<Proxy>,
    networks: BTreeMap<NetworkId, Site>,
}

/// One network's namespace.
#[derive(Default)]
struct Site {
    built: Option<Wiring>,
    /// The namespace's inode, and the task that accepts connections in it.
    listener: Option<(u64, JoinSet<()>)>,
    /// After a failure or a repair, nothing more is tried until then.
    resting: Option<Instant>,
    trouble: Trouble,
}

impl Keeper {
    async fn run(mut self, change: Arc<Notify>) -> Result {
        loop {
            let wanted = self.wanted();
            for id in BTreeSet::from_iter(wanted.keys().chain(self.networks.keys()).copied()) {
                self.tend(id, wanted.get(&id)).await;
            }
            tokio::select! {
                () = change.notified() => {}
                () = until(self.networks.values().filter_map(|site| site.resting).min()) => {}
            }
        }
    }

    fn wanted(&self) -> BTreeMap<NetworkId, Wiring> {
        let (view, addresses) = (self.api.view(), self.api.config().metadata.addresses);
        let wiring = |row: Row| {
            let key = |name| row.key("external_ids", name);
            let network: NetworkId =
                key("neutron:device_id")?.strip_prefix(METADATA_PREFIX)?.parse().ok()?;
            // Anyone can give a port that device id, but only the server makes a local port.
            let is_genuine = row.text("type") == "localport"
                && key("neutron:network_name")? == row_name(network);
            let own =
                key("neutron:cidrs").unwrap_or_default().split(' ').filter_map(ip::parse_prefix);
            let wiring = Wiring {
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
            is_genuine.then_some((network, wiring))
        };
        self.api.rows(BINDING).into_iter().filter_map(wiring).collect()
    }

    /// One network's trouble is no other's.
    async fn tend(&mut self, id: NetworkId, wanted: Option<&Wiring>) {
        let site = self.networks.entry(id).or_default();
        site.resting = site.resting.filter(|end| Instant::now() < *end);
        let outcome = match wanted {
            _ if site.resting.is_some() => return,
            Some(wiring) => site.build(wiring, &self.api, &self.proxy).await,
            None => site.demolish(id, &self.api).await,
        };
        match outcome {
            Ok(()) if wanted.is_none() => drop(self.networks.remove(&id)),
            Ok(()) => site.trouble.over(&format!("network {id} has its metadata service again")),
            Err(error) => {
                site.trouble
                    .report(&format!("cannot tend the metadata service of network {id}"), &*error);
                (site.built, site.resting) = (None, Some(Instant::now() + RETRY));
            }
        }
    }
}

impl Site {
    async fn build(&mut self, wiring: &Wiring, api: &Api, proxy: &Arc<Proxy>) -> Result {
        let (view, name) = (api.view(), namespace::outer_interface(wiring.network));
        let mut interface = view.host.interfaces.get(&name);
        let is_broken = interface.is_some_and(|it| it.is_broken);
        let is_astray = interface.is_some_and(|it| it.bridge != wiring.bridge);
        if self.built.as_ref() != Some(wiring) || is_broken || is_astray {
            self.resting = (self.built.is_some() && is_broken).then(|| Instant::now() + RETRY);
            let known = self.listener.as_ref().map(|(inode, _)| *inode);
            let Built { inode, socket, has_new_interface } =
                namespace::build(wiring.clone(), known).await?;
            if let Some(socket) = socket {
                let mut task = JoinSet::new();
                task.spawn(proxy.clone().serve(wiring.network, TcpListener::from_std(socket)?));
                self.listener = Some((inode, task));
                tracing::info!("serving metadata on network {}", wiring.network);
            }
            // Open vSwitch may hold on to the old device of that name.
            if (has_new_interface || is_astray) && interface.take().is_some() {
                plug::detach(api, &name).await?;
            }
            self.built = Some(wiring.clone());
        }
        if interface
            .is_none_or(|it| it.port.as_ref() != Some(&wiring.port) || it.metadata.is_none())
        {
            plug::attach(api, wiring, &name).await?;
        }
        Ok(())
    }

    async fn demolish(&mut self, id: NetworkId, api: &Api) -> Result {
        (self.built, self.listener) = (None, None);
        plug::detach(api, &namespace::outer_interface(id)).await?;
        namespace::remove(id).await
    }
}
