//! Whose API form a change can alter, or bring into sight. An omission would leave a watcher with
//! a stale resource, so a property test checks this file against the lists.

use std::collections::BTreeSet;

use crate::model::{
    Agent, Facet, Key, Kind, Model, Network, Port, PortForwarding, QosRule, RbacPolicy, Record,
    SecurityGroupRule, Segment, Shareable, Subnet, SubnetPool,
};

pub fn with_neighbours(keys: &BTreeSet<Key>, [before, after]: [&Model; 2]) -> BTreeSet<Key> {
    let mut all = keys.clone();
    for &key in keys {
        add(&mut all, key, before, after);
        add(&mut all, key, after, before);
    }
    all
}

fn keys<'a, R: Record>(records: impl Iterator<Item = &'a R>) -> impl Iterator<Item = Key> {
    records.map(|record| Key::of(record.id()))
}

/// Those of a record as `model` has it.
fn add(all: &mut BTreeSet<Key>, key: Key, model: &Model, other: &Model) -> Option<()> {
    let parent = match key.kind {
        Kind::Subnet => Key::of(model.get::<Subnet>(key.id())?.network_id),
        Kind::Segment => Key::of(model.get::<Segment>(key.id())?.network_id),
        Kind::SecurityGroupRule => Key::of(model.get::<SecurityGroupRule>(key.id())?.group),
        Kind::QosRule => Key::of(model.get::<QosRule>(key.id())?.policy),
        Kind::PortForwarding => Key::of(model.get::<PortForwarding>(key.id())?.floating_ip),
        Kind::RbacPolicy => {
            let RbacPolicy { object_type, object, .. } = *model.get::<RbacPolicy>(key.id())?;
            if object_type == Shareable::Network {
                all.extend(keys(model.subnets.with(Facet::Network, object)));
            }
            let kind = *Kind::ALL.iter().find(|kind| kind.name() == object_type.word())?;
            Key { kind, uuid: object }
        }
        Kind::Port => {
            let port: &Port = model.get(key.id())?;
            all.extend(port.router().map(Key::of));
            all.extend(keys(model.floatingips.with(Facet::Port, port.id)));
            let trunk = model.get(port.subport()?.0)?;
            all.insert(Key::of(trunk.parent));
            Key::of(trunk.id)
        }
        Kind::Network => {
            let (network, same): (&Network, &Network) =
                (model.get(key.id())?, other.get(key.id())?);
            if network.external != same.external {
                all.extend(keys(model.subnets_of(network.id)));
            }
            if network.qos_policy != same.qos_policy {
                all.extend(keys(model.ports_of(network.id)));
                all.extend(model.ports_of(network.id).filter_map(Port::router).map(Key::of));
            }
            key
        }
        Kind::SubnetPool => {
            let (pool, same): (&SubnetPool, &SubnetPool) =
                (model.get(key.id())?, other.get(key.id())?);
            if pool.scope != same.scope {
                let subnets = model.subnets.with(Facet::SubnetPool, pool.id);
                all.extend(subnets.map(|subnet| Key::of(subnet.network_id)));
            }
            key
        }
        Kind::Agent => {
            let name = &model.get::<Agent>(key.id())?.seen.name;
            all.extend(keys(model.routers.with(Facet::Host, name)));
            key
        }
        _ => key,
    };
    all.insert(parent);
    Some(())
}
