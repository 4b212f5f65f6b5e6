//! Which rows of the Southbound table MAC_Binding a change has made stale.
//!
//! MAC_Binding is the routers' ARP cache. When a floating IP or a gateway address moves to another
//! MAC on a tunnelled network, nothing announces the move, and other routers keep sending to the
//! old MAC.

use std::collections::BTreeSet;
use std::net::{IpAddr, SocketAddr};

use super::rows::RowId;
use super::{Northbound, Table, addresses_in};
use crate::ovsdb::{Condition, MonitorRequest};
use crate::types::Mac;

pub const TABLE: &str = "MAC_Binding";

/// The addresses for which a Northbound row makes a router answer ARP, and how the router answers.
#[derive(PartialEq)]
pub(super) struct Announcement {
    addresses: BTreeSet<IpAddr>,
    /// The MAC of a router port, which goes away with the port. `None` for other rows.
    own_mac: Option<Mac>,
    /// What decides the MAC in the answer, for a row that is not a router port.
    answered_by: Vec<String>,
}

/// The MAC_Binding rows to delete: every row with one of these addresses or one of these MACs.
#[derive(Clone, Default)]
pub struct StaleBindings {
    addresses: BTreeSet<IpAddr>,
    macs: BTreeSet<Mac>,
}

impl Announcement {
    pub fn of(id: RowId, northbound: &Northbound) -> Option<Self> {
        let row = northbound.row(id)?;
        let key = |name| row.get("external_ids").get(name).unwrap_or_default();
        let (addresses, own_mac, answered_by) = match id.table {
            Table::Nat if row.get("type").text() == "dnat_and_snat" => {
                let by = vec![key("neutron:router_name"), row.get("external_mac").text()];
                (addresses_in(row.get("external_ip").text()).collect(), None, by)
            }
            // The load balancers of a floating IP's port forwardings.
            Table::LoadBalancer => {
                let vip = northbound.map(id.uuid, "vips").keys().next();
                let vip = vip.and_then(|vip| vip.parse::<SocketAddr>().ok());
                (vip.iter().map(SocketAddr::ip).collect(), None, vec![key("neutron:router_name")])
            }
            Table::RouterPort => {
                // Only gateways count: an interface's address is private, and many projects'
                // routers have the same address.
                let is_gateway = key("neutron:is_ext_gw") == "True";
                let networks = row.get("networks").texts().filter(|_| is_gateway);
                (
                    networks.flat_map(addresses_in).collect(),
                    row.get("mac").text().parse().ok(),
                    vec![],
                )
            }
            _ => return None,
        };
        let answered_by = answered_by.into_iter().map(Into::into).collect();
        Some(Self { addresses, own_mac, answered_by })
    }
}

impl StaleBindings {
    pub fn is_empty(&self) -> bool {
        self.addresses.is_empty() && self.macs.is_empty()
    }

    pub fn extend(&mut self, other: &Self) {
        self.addresses.extend(&other.addresses);
        self.macs.extend(&other.macs);
    }

    pub(super) fn add_change(&mut self, old: Option<Announcement>, new: Option<Announcement>) {
        if old != new {
            self.addresses.extend(old.iter().chain(&new).flat_map(|it| &it.addresses));
            self.macs.extend(old.and_then(|old| old.own_mac));
        }
    }

    /// The monitor requests that find the stale rows. The server answers a monitor in one pass over
    /// the table, whereas a transaction would take one pass for each address.
    pub fn monitor_requests(&self) -> Vec<MonitorRequest> {
        let addresses =
            self.addresses.iter().map(|it| Condition("ip", "==", it.to_string().into()));
        let macs = self.macs.iter().map(|it| Condition("mac", "==", it.to_string().into()));
        vec![
            addresses
                .chain(macs)
                .fold(MonitorRequest::new(TABLE, ["ip"]).none(), MonitorRequest::only),
        ]
    }
}
