//! Identifies the guest behind a metadata request, and limits each guest's connections and request
//! rate.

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
    /// Each guest's limits, by port id. Addresses that belong to no port share one entry for each
    /// network.
    limits_by_port: Mutex<BTreeMap<String, Arc<GuestLimits>>>,
}

pub struct GuestLimits {
    connections: Arc<Semaphore>,
    /// For each configured rate, the start of its current window and the requests since then.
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
        Self { api, limits_by_port: Mutex::default() }
    }

    /// Returns the only port on this host that has `address` on `network`. Nothing but OVN's port
    /// security, as widened by address pairs, keeps a guest from sending from another guest's
    /// address.
    pub fn identify(&self, network: NetworkId, address: IpAddr) -> Option<Port> {
        let (view, network) = (self.api.view(), network.to_string());
        let has_address = |port: &&Port| {
            port.addresses.contains(&address)
                || port.mac.parse().is_ok_and(|mac: Mac| mac.link_local() == address)
        };
        let mut found =
            view.ports.values().filter(|port| port.switch == network).filter(has_address);
        // The device id that OVN last gave for a port may be that of the port's previous instance.
        let is_current = |port: &&Port| {
            let interface = port.interface.as_ref().and_then(|name| view.host.interfaces.get(name));
            interface.and_then(|it| it.instance.as_ref()).is_none_or(|id| *id == port.device_id)
        };
        found.next().filter(|_| found.next().is_none()).filter(is_current).cloned()
    }

    pub fn limits(&self, network: NetworkId, address: IpAddr) -> Arc<GuestLimits> {
        let name =
            self.identify(network, address).map_or_else(|| network.to_string(), |port| port.id);
        let mut all = self.limits_by_port.lock().unwrap_or_else(PoisonError::into_inner);
        if !all.contains_key(&name) {
            let view = self.api.view();
            all.retain(|name, limits| {
                view.ports.contains_key(name) || Arc::strong_count(limits) > 1
            });
        }
        let window = |&(limit, length): &(u32, Duration)| Window {
            limit,
            length,
            start: Instant::now(),
            count: 0,
        };
        let new = || GuestLimits {
            connections: Semaphore::new(CONNECTIONS_EACH).into(),
            windows: Mutex::new(self.api.config().metadata.rates.iter().map(window).collect()),
        };
        all.entry(name).or_insert_with(|| new().into()).clone()
    }
}

impl GuestLimits {
    pub fn connect(&self) -> Option<OwnedSemaphorePermit> {
        self.connections.clone().try_acquire_owned().ok()
    }

    /// Counts a request. If the guest is over a limit, the error says how long it must wait.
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
