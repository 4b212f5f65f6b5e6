//! [`Rendering`], through which a kind describes its rows in OVN.
//!
//! Rows have Neutron's names and keys. Keys that change with no change in behaviour, such as
//! revision numbers, are left out, because each write costs northd time.

use super::{AffectedHosts, Change, Names, Rows, Unit, adoption};
use crate::config::Config;
use crate::model::{Key, Kind, Model, Record};
use crate::ovsdb::Datum;
use crate::types::{AllKinds, Id};

/// Gives this module each kind's rendering without importing `kinds`. Implemented for [`AllKinds`].
pub trait Registry {
    /// Every kind's rendering, indexed by [`Kind::position`].
    const RENDERINGS: &[&dyn AnyRendering];
}

/// All that one kind does in OVN.
pub struct Rendering<R> {
    pub own_rows: Option<OwnRows<R>>,
    /// Adds the other units whose rows a change to one record can alter, beyond the targets that
    /// its references declare as `Shown::IN_ROWS`. An omission would leave OVN stale until the next
    /// full pass, so a property test checks this function against [`render`].
    pub dependents: Option<fn(&mut Change<'_>, Id<R>)>,
    pub site_rows: Option<SiteRows>,
    pub dns_records: Option<DnsRecords<R>>,
}

impl<R> Rendering<R> {
    /// The rendering of a kind that has no effect on OVN's rows.
    pub const NONE: Self =
        Self { own_rows: None, dependents: None, site_rows: None, dns_records: None };
}

/// The rows that each record of a kind owns.
pub struct OwnRows<R> {
    pub render: fn(&mut Rows, &R, &Model, &Config),
    /// Whether other records' rows hang from these rows or refer to them. Such rows are never put
    /// off for the sake of a later write.
    pub is_parent: bool,
    /// Adds the hosts that must apply a change to the rows, for a write that waits for them.
    pub affected_hosts: fn(&mut AffectedHosts<'_>, &R),
}

/// Rows that a kind needs once in the whole cloud, rather than once for each record.
#[derive(Clone, Copy)]
pub struct SiteRows {
    /// The `NAME` in the rows' owner mark, `site/NAME`.
    pub name: &'static str,
    pub render: fn(&mut Rows, &Model, &Config),
    pub affected_hosts: Option<fn(&mut AffectedHosts<'_>)>,
}

/// A DNS row for each record of a kind. The row may be too large to render whole for each change.
pub struct DnsRecords<R> {
    pub render: fn(&mut Rows, Id<R>, &Model, &Config),
    /// Renders the DNS records of the given names only, exactly as `render` would.
    pub render_names: fn(Id<R>, &Names, &Model, &Config) -> Datum,
}

/// A [`Rendering`], for a caller that does not know the record's type.
pub trait AnyRendering: Sync {
    fn has_own_rows(&self) -> bool;
    fn is_parent(&self) -> bool;
    fn has_dns_records(&self) -> bool;
    fn site_rows(&self) -> Option<SiteRows>;
    fn render(&self, rows: &mut Rows, key: Key, model: &Model, config: &Config);
    fn render_dns(&self, rows: &mut Rows, key: Key, model: &Model, config: &Config);
    fn render_names(&self, key: Key, names: &Names, model: &Model, config: &Config) -> Datum;
    fn add_dependents(&self, change: &mut Change<'_>, key: Key);
    fn add_affected_hosts(&self, hosts: &mut AffectedHosts<'_>, key: Key);
}

impl<R: Record> AnyRendering for Rendering<R> {
    fn has_own_rows(&self) -> bool {
        self.own_rows.is_some()
    }

    fn is_parent(&self) -> bool {
        self.own_rows.as_ref().is_some_and(|own| own.is_parent)
    }

    fn has_dns_records(&self) -> bool {
        self.dns_records.is_some()
    }

    fn site_rows(&self) -> Option<SiteRows> {
        self.site_rows
    }

    fn render(&self, rows: &mut Rows, key: Key, model: &Model, config: &Config) {
        if let Some((own, record)) = self.own_rows.as_ref().zip(model.get(key.id())) {
            (own.render)(rows, record, model, config);
            adoption::apply(rows, record.standard());
        }
    }

    fn render_dns(&self, rows: &mut Rows, key: Key, model: &Model, config: &Config) {
        if let Some(dns) = &self.dns_records {
            (dns.render)(rows, key.id(), model, config);
        }
    }

    fn render_names(&self, key: Key, names: &Names, model: &Model, config: &Config) -> Datum {
        let render = |dns: &DnsRecords<R>| (dns.render_names)(key.id(), names, model, config);
        self.dns_records.as_ref().map_or(Datum::NONE, render)
    }

    fn add_dependents(&self, change: &mut Change<'_>, key: Key) {
        if let Some(add) = self.dependents {
            add(change, key.id());
        }
    }

    fn add_affected_hosts(&self, hosts: &mut AffectedHosts<'_>, key: Key) {
        if let Some((own, record)) = self.own_rows.as_ref().zip(hosts.model.get(key.id())) {
            (own.affected_hosts)(hosts, record);
        }
    }
}

pub(super) fn of(kind: Kind) -> &'static dyn AnyRendering {
    AllKinds::RENDERINGS[kind.position()]
}

/// The rows that a unit should have. The reason for asking never changes the answer, and a resource
/// that is gone has no rows.
pub fn render(unit: Unit, model: &Model, config: &Config) -> Rows {
    let mut rows = Rows::owned_by(unit);
    match unit {
        Unit::Site(kind) => {
            of(kind).site_rows().into_iter().for_each(|it| (it.render)(&mut rows, model, config));
        }
        Unit::Record(key) => of(key.kind).render(&mut rows, key, model, config),
        Unit::Dns(key) => of(key.kind).render_dns(&mut rows, key, model, config),
    }
    if model.has_adopted_rows() {
        rows.replace_uuids(|uuid| model.row_uuid(uuid));
    }
    rows
}

/// The DNS records that the row of `owner` should have, for the given names only.
pub fn render_names(owner: Key, names: &Names, model: &Model, config: &Config) -> Datum {
    of(owner.kind).render_names(owner, names, model, config)
}

/// The keys of NB_Global that nucleon sets, by their column.
pub(super) fn global_keys(config: &Config) -> Vec<(&'static str, Datum)> {
    // ovn-bgp-agent reads this key, to know which host announces a floating IP.
    let is_distributed = if config.routers.distributed_floating_ips { "True" } else { "False" };
    let ids = Datum::map([("neutron:fip-distributed", is_distributed)]);
    let options = Datum::map(config.ovn.global_options.iter().cloned());
    if config.dialect.tunes_ovn {
        vec![("options", options), ("external_ids", ids)]
    } else {
        vec![]
    }
}
