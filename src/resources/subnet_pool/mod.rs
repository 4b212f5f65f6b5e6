//! Subnet pools.

pub mod cut;

use std::sync::LazyLock;

use ipnet::IpNet;

use super::common::{Call, Cell, Error, Field, Fields, Input, Resource, Result, Shape, standard};
use crate::model::{Facet, Fork, Model, SubnetPool};
use crate::policy::Ownership;
use crate::types::Scalar;
use crate::types::ip::Family;

type F = Field<SubnetPool>;

const LENGTH: Shape = Shape::Int { min: 0, max: 128 };

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<SubnetPool>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |pool, _| (&pool.name).into())
        .required().writable().indexed(Facet::Name)
        .store(|pool, name| pool.name = name),
    F::new("prefixes", Shape::Prefix.list(), "What it gives out. An update can only add to them.",
        |pool, _| Cell::nested(&pool.prefixes))
        .required().writable()
        .store(|pool, prefixes: Vec<IpNet>| pool.prefixes = IpNet::aggregate(&prefixes)),
    F::new("ip_version", Shape::IP_VERSION, "That of its prefixes.",
        |pool, _| pool.family().into()),
    F::new("min_prefixlen", LENGTH, "Of its largest subnet: by default 8, or 64 for IPv6.",
        |pool, _| pool.min_prefixlen.into())
        .writable()
        .store(|pool, length| pool.min_prefixlen = length),
    F::new("max_prefixlen", LENGTH, "Of its smallest subnet: by default 32, or 128 for IPv6.",
        |pool, _| pool.max_prefixlen.into())
        .writable()
        .store(|pool, length| pool.max_prefixlen = length),
    F::new("default_prefixlen", LENGTH, "Of a subnet that names none: by default `min_prefixlen`.",
        |pool, _| pool.default_prefixlen.into())
        .writable()
        .store(|pool, length| pool.default_prefixlen = length),
    F::new("default_quota", Shape::COUNT.or_null(), "What one project may take, in IPv4 addresses or in /64s.",
        |pool, _| pool.default_quota.into())
        .writable()
        .store(|pool, quota| pool.default_quota = quota),
    F::new("shared", Shape::Bool, "Every project may see it and take from it.",
        |pool, _| pool.shared.into())
        .creatable().default(false)
        .store(|pool, shared| pool.shared = shared),
    F::new("is_default", Shape::Bool, "It serves `use_default_subnetpool`. Each family has at most one.",
        |pool, _| pool.is_default.into())
        .writable().default(false)
        .store(|pool, is_default| pool.is_default = is_default),
    F::new("address_scope_id", Shape::Id.or_null(), "Always null. Clients expect the field.",
        |_, _| Scalar::Null.into()),
]));

impl Resource for SubnetPool {
    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn ownership<'a>(&'a self, _: &'a Model) -> Ownership<'a> {
        Ownership { project: &self.standard.project, public: self.shared, ..Ownership::default() }
    }

    fn create(mut self, fork: &mut Fork, _: &Call, input: &Input) -> Result<()> {
        let (min, max) = if self.family() == Family::V4 { (8, 32) } else { (64, 128) };
        self.min_prefixlen = input.get("min_prefixlen")?.unwrap_or(min);
        self.max_prefixlen = input.get("max_prefixlen")?.unwrap_or(max);
        self.default_prefixlen = input.get("default_prefixlen")?.unwrap_or(self.min_prefixlen);
        check(&self, fork)?;
        self.standard.revision = 0;
        fork.put(self);
        Ok(())
    }

    fn update(self, old: &Self, fork: &mut Fork, _: &Call, _: &Input) -> Result<()> {
        if let Some(lost) =
            old.prefixes.iter().find(|&kept| !self.prefixes.iter().any(|new| new.contains(kept)))
        {
            let message = format!("Illegal update to prefixes: they must still include {lost}.");
            return Err(Error::unfit("IllegalSubnetPoolPrefixUpdate", message));
        }
        check(&self, fork)?;
        fork.put(self);
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        if fork.subnets.with(Facet::SubnetPool, self.id).next().is_some() {
            let message = "Unable to delete subnet pool: Subnet pool has existing allocations.";
            return Err(Error::unfit("SubnetPoolDeleteError", message));
        }
        fork.remove(self.id);
        Ok(())
    }
}

fn default_of(model: &Model, family: Family) -> Option<&SubnetPool> {
    model.subnetpools.iter().find(|pool| pool.is_default && pool.family() == family)
}

fn check(pool: &SubnetPool, model: &Model) -> Result<()> {
    let family = pool.family();
    let lengths @ [min, default, max] =
        [pool.min_prefixlen, pool.default_prefixlen, pool.max_prefixlen];
    let longest = family.everywhere().max_prefix_len();
    if pool.prefixes.is_empty() {
        return Err(Error::unfit("EmptySubnetPoolPrefixList", "Empty subnet pool prefix list."));
    }
    if pool.prefixes.iter().any(|prefix| Family::of(prefix.addr()) != family) {
        let message = "Cannot mix IPv4 and IPv6 prefixes in a subnet pool.";
        return Err(Error::unfit("PrefixVersionMismatch", message));
    }
    if !lengths.is_sorted() || max > longest {
        return Err(Error::unfit(
            "IllegalSubnetPoolPrefixBounds",
            format!(
                "Illegal prefix bounds: min_prefixlen={min}, default_prefixlen={default} and \
                 max_prefixlen={max} must rise, up to {longest}."
            ),
        ));
    }
    if pool.is_default && default_of(model, family).is_some_and(|other| other.id != pool.id) {
        return Err(Error::invalid("A default subnetpool for this IP family has already been set"));
    }
    Ok(())
}
