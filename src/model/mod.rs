//! Every resource, typed and indexed, in persistent maps.
//!
//! Cloning a [`Model`] copies a few pointers, and a change to the clone copies only the path
//! to what changed. So each reader has a snapshot, and each write has a [`Fork`] of its own.
//! Records are stored as they serialise here: a change to their fields is a change of format.

mod account;
mod address_group;
mod adoption;
mod agent;
mod binding;
mod claims;
mod details;
mod event;
mod flavor;
mod floating_ip;
mod fork;
mod log;
mod memo;
mod network;
mod port;
mod port_forwarding;
mod qos;
mod quota;
mod rbac;
mod router;
mod security_group;
mod segment;
mod subnet;
mod table;
mod trunk;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::types::{Id, RequestId, Scalar, Time};
pub use account::{Project, Role, User};
pub use address_group::AddressGroup;
pub use adoption::{AdoptedRow, Adoption, Estate, Kept};
pub use agent::{Agent, AgentType, Chassis, Hosts, Pulse, Sighting, bridge_mappings};
pub use binding::{Attachment, Binding, Claim, Facts, VifType, VnicType};
pub use claims::{Claims, Pool};
pub use event::{Event, EventName};
pub use flavor::{Flavor, ServiceProfile};
pub use floating_ip::{Association, FloatingIp};
pub use fork::{Changes, Fork};
pub use log::{LogEvent, LogResource};
pub use memo::Memo;
pub use network::Network;
pub use port::{AddressPair, DhcpOption, Duty, FixedIp, METADATA_PREFIX, NumaPolicy, Port, Status};
pub use port_forwarding::{PortForwarding, Transport};
pub use qos::{QosDirection, QosPolicy, QosRule, QosRuleType};
pub use quota::Quota;
pub use rbac::{Access, EVERYONE, RbacPolicy, Shareable};
pub use router::{Gateway, Router};
pub use security_group::{
    DefaultSecurityGroupRule, Direction, Ethertype, Protocol, SecurityGroup,
    SecurityGroupDefaultStatefulness, SecurityGroupRule, Traffic,
};
pub use segment::{NetworkType, Segment};
pub use subnet::{AddressScope, Ipv6Mode, Route, Subnet, SubnetPool};
use table::Table;
pub use table::{Course, Facet};
pub use trunk::{Trunk, Trunking};

/// What every record has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standard {
    /// Empty for what belongs to no project, such as an agent.
    pub project: String,
    pub description: String,
    pub tags: BTreeSet<String>,
    pub created_at: Time,
    pub updated_at: Time,
    pub revision: u32,
    /// The last request that changed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<RequestId>,
    /// Why OVN refuses its rows, while it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Box<str>>,
    /// Set if it was imported from rows in OVN.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adoption: Option<Box<Adoption>>,
    /// By the name of a field in the API, the addresses there that a client spelt in its own way.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub spellings: BTreeMap<String, Spellings>,
}

/// From the usual text of an address to the text that a client wrote.
pub type Spellings = BTreeMap<String, String>;

/// A field that few records use is left out of the documents of the others.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// How a record is found, besides by its id and project.
pub trait Indexed {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        Vec::new()
    }

    /// The numbers that it keeps from being given out.
    fn claims(&self) -> Vec<(Pool, u128)> {
        Vec::new()
    }
}

/// A kind of record. `kinds!` implements it.
pub trait Record:
    Indexed + Clone + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
    const KIND: Kind;

    fn blank(id: Id<Self>, standard: Standard) -> Self;
    fn id(&self) -> Id<Self>;
    fn standard(&self) -> &Standard;
    fn standard_mut(&mut self) -> &mut Standard;
    fn table(model: &Model) -> &Table<Self>;
    fn table_mut(model: &mut Model) -> &mut Table<Self>;
}

/// Takes `Type "name" in table`, where the table is both a field of the Model and a table in SQL.
macro_rules! kinds {
    ($($record:ident $name:literal in $table:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind {
            $($record,)*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$record),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$record => $name,)* }
            }

            pub fn plural(self) -> &'static str {
                match self { $(Self::$record => stringify!($table),)* }
            }

            /// The name as Neutron's error types spell it.
            pub fn title(self) -> &'static str {
                match self { $(Self::$record => stringify!($record),)* }
            }
        }

        #[derive(Clone, Default)]
        pub struct Model {
            $(pub $table: Table<$record>,)*
            pub claims: Claims,
        }

        impl Model {
            /// The key of every record, in order.
            pub fn keys(&self) -> impl Iterator<Item = Key> {
                std::iter::empty()$(.chain(self.$table.iter().map(|record| Key::of(record.id))))*
            }

            /// The key of each record that is not the same in `other`.
            pub fn differing_keys(&self, other: &Self) -> BTreeSet<Key> {
                std::iter::empty()$(.chain(self.$table.differing_ids(&other.$table).map(Key::of)))*.collect()
            }

            pub fn standard(&self, key: Key) -> Option<&Standard> {
                match key.kind { $(Kind::$record => Some(&self.$table.get(key.id())?.standard),)* }
            }

            /// The records that OVN refuses.
            pub fn set_aside(&self) -> impl Iterator<Item = Key> {
                std::iter::empty()$(.chain(self.$table.with(Facet::Refused, true).map(|it| Key::of(it.id))))*
            }

            pub fn total(&self, kind: Kind) -> usize {
                match kind { $(Kind::$record => self.$table.len(),)* }
            }

            /// How many records of a kind a project has.
            pub fn count(&self, kind: Kind, project: &str) -> usize {
                match kind { $(Kind::$record => self.$table.count(Facet::Project, project),)* }
            }

            /// A record's project and JSON, for the store.
            pub fn document(&self, key: Key) -> serde_json::Result<Option<(&str, String)>> {
                match key.kind { $(Kind::$record => self.$table.document(key.id()),)* }
            }

            /// Takes a record from the store, where `None` means that it is gone.
            pub fn restore(&mut self, key: Key, document: Option<&str>) -> serde_json::Result<()> {
                match key.kind {
                    $(Kind::$record => {
                        let record = document.map(serde_json::from_str::<$record>).transpose()?;
                        self.set(key.id(), record);
                    })*
                }
                Ok(())
            }
        }

        impl Loading {
            pub fn add(&mut self, kind: Kind, document: &str) -> serde_json::Result<()> {
                match kind { $(Kind::$record => serde_json::from_str::<$record>(document).map(|it| self.put(it)),)* }
            }

            pub fn finish(mut self) -> Model {
                $(self.0.$table.build_index();)*
                self.0
            }
        }

        impl Fork {
            pub fn edit_standard(&mut self, key: Key, change: impl FnOnce(&mut Standard)) {
                match key.kind {
                    $(Kind::$record => self.edit(key.id(), |record: &mut $record| change(&mut record.standard)),)*
                }
            }

            /// Makes a record what it is in `source`, which may be gone.
            pub fn copy(&mut self, key: Key, source: &Model) {
                match key.kind {
                    $(Kind::$record => match source.$table.get(key.id()) {
                        Some(record) => self.put(record.clone()),
                        None => self.remove::<$record>(key.id()),
                    },)*
                }
            }
        }

        $(impl Record for $record {
            const KIND: Kind = Kind::$record;

            fn blank(id: Id<Self>, standard: Standard) -> Self {
                Self { id, standard, ..Self::default() }
            }

            fn id(&self) -> Id<Self> {
                self.id
            }

            fn standard(&self) -> &Standard {
                &self.standard
            }

            fn standard_mut(&mut self) -> &mut Standard {
                &mut self.standard
            }

            fn table(model: &Model) -> &Table<Self> {
                &model.$table
            }

            fn table_mut(model: &mut Model) -> &mut Table<Self> {
                &mut model.$table
            }
        })*
    };
}

// Kinds reach OVN in this order, so each comes after those that its rows hang from.
kinds! {
    Network "network" in networks,
    Subnet "subnet" in subnets,
    AddressGroup "address_group" in address_groups,
    SecurityGroup "security_group" in security_groups,
    SecurityGroupRule "security_group_rule" in security_group_rules,
    Port "port" in ports,
    Router "router" in routers,
    FloatingIp "floatingip" in floatingips,
    // These have no rows of their own.
    Segment "segment" in segments,
    SubnetPool "subnetpool" in subnetpools,
    AddressScope "address_scope" in address_scopes,
    QosPolicy "qos_policy" in qos_policies,
    QosRule "qos_rule" in qos_rules,
    Trunk "trunk" in trunks,
    PortForwarding "port_forwarding" in port_forwardings,
    RbacPolicy "rbac_policy" in rbac_policies,
    LogResource "log" in logs,
    DefaultSecurityGroupRule "default_security_group_rule" in default_security_group_rules,
    SecurityGroupDefaultStatefulness "default_statefulness" in default_statefulness,
    Flavor "flavor" in flavors,
    ServiceProfile "service_profile" in service_profiles,
    Quota "quota" in quotas,
    Agent "agent" in agents,
    Project "project" in projects,
    User "user" in users,
    Estate "estate" in estates,
}

impl Kind {
    /// Whether its records own rows in OVN. The others can only alter those.
    pub fn has_rows(self) -> bool {
        self <= Self::FloatingIp
    }
}

impl Model {
    pub fn get<R: Record>(&self, id: Id<R>) -> Option<&R> {
        R::table(self).get(id)
    }

    pub fn refusal(&self, key: Key) -> Option<&str> {
        self.standard(key)?.refusal.as_deref()
    }

    pub fn subnets_of(&self, network: Id<Network>) -> impl Iterator<Item = &Subnet> {
        self.subnets.with(Facet::Network, network)
    }

    pub fn ports_of(&self, network: Id<Network>) -> impl Iterator<Item = &Port> {
        self.ports.with(Facet::Network, network)
    }

    /// The subnet of each of a port's addresses.
    pub fn addresses_of<'a>(
        &'a self,
        port: &'a Port,
    ) -> impl Iterator<Item = (IpAddr, &'a Subnet)> {
        port.fixed_ips
            .iter()
            .filter_map(|fixed| Some((fixed.ip_address, self.get(fixed.subnet_id)?)))
    }

    /// A router's interfaces, and its gateway ports.
    pub fn router_ports(&self, router: Id<Router>) -> impl Iterator<Item = &Port> {
        self.ports.with(Facet::Router, router)
    }

    pub fn gateway_port(&self, router: &Router) -> Option<&Port> {
        self.get(router.gateway.as_ref()?.port)
    }

    /// A router's first gateway port, and then its others.
    pub fn gateway_ports(&self, router: &Router) -> Vec<&Port> {
        router.gateway.iter().flat_map(Gateway::ports).filter_map(|port| self.get(port)).collect()
    }

    /// Whether a router has gateways, all onto tunnelled networks. It then runs on one chassis.
    pub fn is_pinned(&self, router: &Router) -> bool {
        let ports = self.gateway_ports(router);
        !ports.is_empty() && ports.iter().all(|port| !self.is_physical(port.network_id))
    }

    /// The first of a router's gateway ports on a network.
    pub fn gateway_on(&self, router: Id<Router>, network: Id<Network>) -> Option<&Port> {
        self.gateway_ports(self.get(router)?).into_iter().find(|port| port.network_id == network)
    }

    pub fn metadata_port(&self, network: Id<Network>) -> Option<&Port> {
        self.ports.with(Facet::Metadata, network).next()
    }

    pub fn default_group(&self, project: &str) -> Option<Id<SecurityGroup>> {
        self.security_groups.with(Facet::Default, project).next().map(|group| group.id)
    }

    pub fn rules_of(&self, group: Id<SecurityGroup>) -> impl Iterator<Item = &SecurityGroupRule> {
        self.security_group_rules.with(Facet::Group, group)
    }

    /// The one way in which a Model changes, so its indexes cannot fall out of step.
    fn set<R: Record>(&mut self, id: Id<R>, record: Option<R>) {
        let released = self.get(id).map(R::claims).unwrap_or_default();
        let claimed = record.as_ref().map(R::claims).unwrap_or_default();
        if released != claimed {
            released.into_iter().for_each(|(pool, number)| self.claims.release(pool, number));
            claimed.into_iter().for_each(|(pool, number)| self.claims.claim(pool, number));
        }
        R::table_mut(self).set(id, record);
    }
}

/// A Model that is being read from the store. It has no indexes until it is whole.
#[derive(Default)]
pub struct Loading(Model);

impl Loading {
    fn put<R: Record>(&mut self, record: R) {
        record.claims().into_iter().for_each(|(pool, number)| self.0.claims.claim(pool, number));
        R::table_mut(&mut self.0).add_unindexed(record);
    }
}

/// Names a record of any kind: `port/ID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub kind: Kind,
    pub uuid: Uuid,
}

impl Key {
    pub fn of<R: Record>(id: Id<R>) -> Self {
        Self { kind: R::KIND, uuid: id.uuid() }
    }

    /// The id, for a caller that has matched on the kind.
    pub fn id<R>(self) -> Id<R> {
        Id::new(self.uuid)
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.kind.name(), self.uuid)
    }
}

impl FromStr for Key {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (name, uuid) = text.split_once('/').ok_or(())?;
        let kind = *Kind::ALL.iter().find(|kind| kind.name() == name).ok_or(())?;
        Ok(Self { kind, uuid: uuid.parse().map_err(drop)? })
    }
}
