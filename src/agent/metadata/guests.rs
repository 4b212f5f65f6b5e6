//! Who is asking, and how much each may ask.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::namespace::NetworkId;
use crate::agent::{Api, Port};
use crate::types::Mac;

const CONNECTIONS_EACH: usize = 16;

pub struct Guests {
    api: Api,
    /// By port. Addresses that are nobody's share one for each network.
    allowances: Mutex<BTreeMap<String, Arc<Allowance>>>,
}

pub struct Allowance {
    connections: Arc<Semaphore>,
    /// For each rate, when its window began and the requests since.
    windows: Mutex<Vec<Window>>,
}

struct Window {
    limit: u32,
    length: Duration,
    start: Instant,
    count: u32,
}

impl Guests {
    pub fn new(api: Api) -> Self {
        Self { api, allowances: Mutex::default() }
    }

    /// The one port here that has this address on this network. Only OVN's port security, as
    /// widened by address pairs, keeps a guest from sending from another's.
    pub fn identify(&self, network: NetworkId, address: IpAddr) -> Option<Port> {
        let (view, network) = (self.api.view(), network.to_string());
        let has_it = |port: &&Port| {
            port.addresses.contains(&address)
                || port.mac.parse().is_ok_and(|mac: Mac| mac.link_local() == address)
        };
        let mut found =
            view.ports.values().filter(|port| port.network_id == network).filter(has_it);
        // What OVN last said of a port may be of the instance that had it before.
        let is_current = |port: &&Port| {
            let interface = port.interface.as_ref().and_then(|name| view.host.interfaces.get(name));
            interface.and_then(|it| it.instance.as_ref()).is_none_or(|id| *id == port.device_id)
        };
        found.next().filter(|_| found.next().is_none()).filter(is_current).cloned()
    }

    pub fn allowance(&self, network: NetworkId, address: IpAddr) -> Arc<Allowance> {
        let name =
            self.identify(network, address).map_or_else(|| network.to_string(), |port| port.id);
        let mut all = self.allowances.lock().unwrap_or_else(PoisonError::into_inner);
        if !all.contains_key(&name) {
            let view = self.api.view();
            all.retain(|name, allowance| {
                view.ports.contains_key(name) || Arc::strong_count(allowance) > 1
            });
        }
        let window = |&(limit, length): &(u32, Duration)| Window {
            limit,
            length,
            start: Instant::now(),
            count: 0,
        };
        let new = || Allowance {
            connections: Semaphore::new(CONNECTIONS_EACH).into(),
            windows: Mutex::new(self.api.config().metadata.rates.iter().map(window).collect()),
        };
        all.entry(name).or_insert_with(|| new().into()).clone()
    }
}

impl Allowance {
    pub fn connect(&self) -> Option<OwnedSemaphorePermit> {
        self.connections.clone().try_acquire_owned().ok()
    }

    /// Counts a request, or says how long the guest must wait.
    pub fn request(&self) -> Result<(), Duration> {
        let mut windows = self.windows.lock().unwrap_or_else(PoisonError::into_inner);
        for window in windows.iter_mut().filter(|window| window.start.elapsed() >= window.length) {
            (window.start, window.count) = (Instant::now(), 0);
        }
        let full = windows.iter().filter(|window| window.count >= window.limit);
        if let Some(wait) =
            full.map(|window| window.length.saturating_sub(window.start.elapsed())).max()
        {
            return Err(wait);
        }
        windows.iter_mut().for_each(|window| window.count += 1);
        Ok(())
    }
}
