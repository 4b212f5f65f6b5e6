//! The OVN rows of an address group: one Address_Set for each IP family.

use super::AddressGroup;
use crate::config::Config;
use crate::kinds::{SecurityGroupRule, security_group_rule};
use crate::model::Model;
use crate::ovn::{AffectedHosts, Rows, Table};
use crate::ovsdb::Datum;
use crate::types::Id;
use crate::types::ip::Family;

pub fn render(rows: &mut Rows, group: &AddressGroup, _: &Model, _: &Config) {
    for family in [Family::V4, Family::V6] {
        let own = group.addresses.iter().filter(|prefix| Family::of(prefix.addr()) == family);
        rows.add(Table::AddressSet, group.id.derive(&family.to_string()))
            .set("name", address_set(group.id, family))
            .set("addresses", Datum::set(own.map(ToString::to_string)))
            .id("neutron:address_group_id", group.id.to_string());
    }
}

pub fn address_set(group: Id<AddressGroup>, family: Family) -> String {
    format!("ag_{group}_ip{family}").replace('-', "_")
}

pub fn affected_hosts(hosts: &mut AffectedHosts<'_>, group: &AddressGroup) {
    let index = SecurityGroupRule::BY_ADDRESS_GROUP;
    hosts.visit(index, group.id, security_group_rule::ovn::affected_hosts);
}
