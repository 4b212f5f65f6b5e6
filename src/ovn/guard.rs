//! The two keys that nucleon keeps in NB_Global to guard its writes.
//!
//! The *token* fences the writer. OVSDB's lock only elects a writer: a write from a server that has
//! lost the lock can still commit. So each transaction first requires the token to be its own.
//!
//! The *stamp* names the commit that OVN was last written from. The stamp keeps an empty or old
//! store from wiping a live network.

use std::fmt;

use uuid::Uuid;

use super::tables::GLOBAL;
use super::{DROP_GROUP, Northbound, Table, Unit};
use crate::ovsdb::{Condition, Datum, MonitorRequest, Mutation, Operation, Replica};

/// The OVSDB lock that elects the writer. Neutron had a lock of this name before release 24. It does
/// not keep a later Neutron out, so `worker::neutron` watches for one.
pub const LOCK: &str = "neutron_ovn_event_lock";
const TOKEN: &str = "nucleon:writer";
const STAMP: &str = "nucleon:stamp";
const IDS: &str = "external_ids";

/// The name of a second lock, which a store's worker takes along with [`LOCK`]. This lock shows
/// which store is writing, as [`LOCK`] does not reveal its holder.
pub fn store_lock(store: Uuid) -> String {
    format!("nucleon_worker_{}", store.simple())
}

/// One commit of one store.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    pub store: Uuid,
    pub sequence: i64,
    pub commit: Uuid,
}

impl Stamp {
    fn parse(text: &str) -> Option<Self> {
        let [store, sequence, commit] = Vec::from_iter(text.split('/')).try_into().ok()?;
        Some(Self {
            store: store.parse().ok()?,
            sequence: sequence.parse().ok()?,
            commit: commit.parse().ok()?,
        })
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.store, self.sequence, self.commit)
    }
}

/// The system that wrote the rows in OVN.
#[derive(Debug, PartialEq)]
pub enum Author {
    Nobody,
    Nucleon(Stamp),
    Ovirt,
    Neutron,
    Other(&'static str),
}

pub fn author(northbound: &Northbound) -> Author {
    if let Some(stamp) = global_key(northbound, STAMP).filter(|_| is_in_use(northbound)) {
        return Stamp::parse(stamp)
            .map_or(Author::Other("a store whose stamp is unreadable"), Author::Nucleon);
    }
    let foreign = |table| northbound.foreign(table).map(|(_, row)| row);
    let has_switch = |key| foreign(Table::Switch).any(|switch| switch.get(IDS).get(key).is_some());
    match () {
        () if has_switch("neutron:network_name") => Author::Neutron,
        () if foreign(Table::PortGroup).any(|group| group.get("name").text() == DROP_GROUP) => {
            Author::Neutron
        }
        () if has_switch("ovirt_network_name") => Author::Ovirt,
        () => Author::Nobody,
    }
}

/// The monitor requests that give a replica what [`stamp_in`] reads.
pub fn monitor_requests() -> Vec<MonitorRequest> {
    vec![MonitorRequest::new(GLOBAL, [IDS])]
}

pub fn stamp_in(northbound: &Replica) -> Option<Stamp> {
    Stamp::parse(northbound.rows(GLOBAL).next()?.1.get(IDS).get(STAMP)?)
}

/// Whether any row carries nucleon's owner mark. Site-wide rows, such as the drop group, do not
/// count, because losing them loses nothing.
pub fn is_in_use(northbound: &Northbound) -> bool {
    northbound.units().any(|unit| !matches!(unit, Unit::Site(_)))
}

fn global_key<'a>(northbound: &'a Northbound, key: &str) -> Option<&'a str> {
    northbound.global()?.1.get(IDS).get(key)
}

/// The transaction by which an operator hands OVN over to a store. The transaction fails if the
/// stamp in OVN has changed since `northbound` saw it.
pub fn restamp(northbound: &Northbound, stamp: Stamp) -> Option<[Operation; 2]> {
    let (global, old) = (northbound.global()?.0, global_key(northbound, STAMP)?);
    let unchanged = Condition(IDS, "includes", Datum::map([(STAMP, old)]));
    Some([
        Operation::require(GLOBAL, vec![Condition::row(global), unchanged]),
        Operation::mutate(GLOBAL, global, Mutation::set_key(IDS, STAMP, &stamp.to_string())),
    ])
}

/// The operation that takes the token and the stamp out of NB_Global, as OVN is handed back.
pub fn release(northbound: &Northbound) -> Option<Operation> {
    let mutations = vec![Mutation(IDS, "delete", Datum::set([TOKEN, STAMP]))];
    Some(Operation::mutate(GLOBAL, northbound.global()?.0, mutations))
}

/// Whether any store has stamped OVN, and has not handed it back.
pub fn is_stamped(northbound: &Northbound) -> bool {
    global_key(northbound, STAMP).is_some()
}

/// One lock holder's right to write.
pub struct Fence {
    global: Uuid,
    token: String,
}

impl Fence {
    /// How many operations at the start of a transaction are the fence's own.
    pub const LENGTH: usize = 2;

    /// A fence, and the transaction that writes its token. That transaction can be delayed like any
    /// other, so it requires NB_Global to be as `northbound` last saw it.
    pub fn acquire(northbound: &Northbound, token: Uuid) -> (Self, Vec<Operation>) {
        let mut operations = vec![Operation::Assert { lock: LOCK }];
        let global = match northbound.global() {
            Some((uuid, row)) => {
                let unchanged =
                    vec![Condition::row(uuid), Condition(IDS, "==", row.get(IDS).clone())];
                operations.push(Operation::require(GLOBAL, unchanged));
                uuid
            }
            None => {
                operations.push(Operation::Insert { table: GLOBAL, uuid: token, row: [].into() });
                token
            }
        };
        let fence = Self { global, token: token.to_string() };
        operations.push(fence.mutate(Mutation::set_key(IDS, TOKEN, &fence.token)));
        (fence, operations)
    }

    pub fn is_held(&self, northbound: &Northbound) -> bool {
        global_key(northbound, TOKEN) == Some(&self.token)
    }

    /// A fenced transaction that runs `operations` and updates the stamp.
    pub fn write(&self, operations: Vec<Operation>, stamp: Stamp) -> Vec<Operation> {
        let stamp = self.mutate(Mutation::set_key(IDS, STAMP, &stamp.to_string()));
        self.fenced(operations.into_iter().chain([stamp]))
    }

    /// A transaction that asks every chassis and host agent for a sign of life.
    pub fn heartbeat(&self) -> Vec<Operation> {
        self.fenced([self.mutate(vec![Mutation("nb_cfg", "+=", 1_i64.into())])])
    }

    fn fenced(&self, operations: impl IntoIterator<Item = Operation>) -> Vec<Operation> {
        let ours = Condition(IDS, "includes", Datum::map([(TOKEN, self.token.as_str())]));
        let fence: [Operation; Self::LENGTH] = [
            Operation::Assert { lock: LOCK },
            Operation::require(GLOBAL, vec![Condition::row(self.global), ours]),
        ];
        fence.into_iter().chain(operations).collect()
    }

    fn mutate(&self, mutations: Vec<Mutation>) -> Operation {
        Operation::mutate(GLOBAL, self.global, mutations)
    }
}
