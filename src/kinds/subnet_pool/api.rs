//! The access policy and the rules for creating, updating and deleting a subnet pool.

use std::sync::LazyLock;

use ipnet::IpNet;

use super::{SubnetPool, prefixes};
use crate::kinds::rbac_policy::{Shareable, sharing};
use crate::kinds::{AddressScope, Subnet, address_scope};
use crate::model::{Fork, Key, Model};
use crate::policy::{DefaultRule, Guard, Policy, rules};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Location, Neighbours, Operation, Resource,
    Result, Shape, View, governed_by, quota, standard,
};
use crate::types::ip::Family;

pub const PREFIX_QUOTA: &str = "subnetpool_prefix";

type F = Field<SubnetPool>;

const LENGTH: Shape = Shape::Int { min: 0, max: 128 };

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<SubnetPool>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |pool, _| (&pool.name).into())
        .required().writable().indexed(SubnetPool::BY_NAME)
        .store(|pool, name| pool.name = name),
    F::new("prefixes", Shape::Prefix.list(), "What it gives out. An update can only add to them.",
        |pool, _| Cell::nested(&pool.prefixes))
        .required().writable()
        .store(|pool, prefixes: Vec<IpNet>| pool.prefixes = IpNet::aggregate(&prefixes)),
    F::new("ip_version", Shape::IP_VERSION, "That of its prefixes.",
        |pool, _| pool.family.into()),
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
    sharing::field("The caller's project may take from it. True shares it with all.")
        .creatable(),
    F::new("is_default", Shape::Bool, "It serves `use_default_subnetpool`. Each family has at most one.",
        |pool, _| pool.is_default.into())
        .writable().default(false)
        .store(|pool, is_default| pool.is_default = is_default),
    F::new("address_scope_id", Shape::Id.or_null(), "No other pool there overlaps it.",
        |pool, _| pool.scope.into())
        .writable().refers_to::<AddressScope>().indexed(SubnetPool::BY_ADDRESS_SCOPE)
        .store(|pool, scope| pool.scope = scope),
]));

pub fn operations() -> Vec<Operation> {
    let mut operations = Collection::<SubnetPool>::whole().noun("subnet pool").operations();
    operations.extend(governed_by(SubnetPool::POLICY, prefixes::operations()));
    operations
}

const POLICY: &Policy = &Policy::new("subnetpool", RULES).guarding(&[
    Guard::on("shared").unless("false"),
    Guard::on("is_default").unless("false"),
    Guard::on("tags").unless("[]"),
]);

const RULES: &[DefaultRule] = rules! {
    "shared_subnetpools": ["field:subnetpools:shared=True"];
    "get_subnetpool":
        [ADMIN, READER, "rule:shared_subnetpools"] was [ADMIN_OR_OWNER, "rule:shared_subnetpools"];
    "create_subnetpool": [ADMIN, MEMBER] was [ANYONE];
    "update_subnetpool" | "delete_subnetpool" | "add_prefixes" | "remove_prefixes"
    | "onboard_network_subnets":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_subnetpool:shared" | "create_subnetpool:is_default" | "update_subnetpool:is_default":
        [ADMIN];
    "get_subnetpool:tags": [ADMIN, READER, "rule:shared_subnetpools"];
    "create_subnetpool:tags" | "update_subnetpool:tags" | "delete_subnetpool:tags": [ADMIN, MEMBER];
};

impl Resource for SubnetPool {
    const POLICY: &Policy = POLICY;
    const CAN_BE_PUBLIC: bool = true;
    const NEIGHBOURS: Option<Neighbours<Self>> = Some(neighbours);
    const FIRST_REVISION: u32 = 0;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn is_public(&self, view: View<'_>) -> bool {
        sharing::is_shared(self, view)
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        sharing::shared_with_caller(view)
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let empty = || {
            Error::typed_bad_request("EmptySubnetPoolPrefixList", "Empty subnet pool prefix list.")
        };
        self.family = Family::of(self.prefixes.first().ok_or_else(empty)?.addr());
        let (min, max) = if self.family == Family::V4 { (8, 32) } else { (64, 128) };
        self.min_prefixlen = input.get("min_prefixlen")?.unwrap_or(min);
        self.max_prefixlen = input.get("max_prefixlen")?.unwrap_or(max);
        self.default_prefixlen = input.get("default_prefixlen")?.unwrap_or(self.min_prefixlen);
        check(&self, fork)?;
        check_quota(&self.standard.project, self.prefixes.len(), fork, call)?;
        address_scope::check_pool(&self, None, call.view(fork))?;
        fork.put(self.clone());
        sharing::apply(fork, Shareable::SubnetPool, &self, input)
    }

    fn update(self, old: &Self, fork: &mut Fork, call: &Call, _: &Input) -> Result<()> {
        let new = IpNet::aggregate(&self.prefixes);
        let is_kept = |prefix: &IpNet| {
            let starting_before =
                &new[..new.partition_point(|it| it.network() <= prefix.network())];
            starting_before.last().is_some_and(|it| it.contains(prefix))
        };
        if let Some(lost) = old.prefixes.iter().find(|prefix| !is_kept(prefix)) {
            let message = format!("Illegal update to prefixes: they must still include {lost}.");
            return Err(Error::typed_bad_request("IllegalSubnetPoolPrefixUpdate", message));
        }
        check(&self, fork)?;
        check_growth(&self, old, fork, call)?;
        address_scope::check_pool(&self, old.scope, call.view(fork))?;
        fork.put(self);
        Ok(())
    }

    fn in_use(&self, _: Key) -> Error {
        let message = "Unable to delete subnet pool: Subnet pool has existing allocations.";
        Error::typed_bad_request("SubnetPoolDeleteError", message)
    }
}

/// How many prefixes a project's pools have together.
pub fn count_prefixes(model: &Model, project: &str) -> usize {
    model.of_project(project).map(|pool: &SubnetPool| pool.prefixes.len()).sum()
}

fn check_quota(project: &str, added: usize, model: &Model, call: &Call) -> Result<()> {
    let count = count_prefixes(model, project) + added;
    quota::check_count(model, &call.config, project, PREFIX_QUOTA, count)
}

/// Checks the quota only if a pool gains prefixes, so that a project over its quota keeps its pools.
pub(super) fn check_growth(
    new: &SubnetPool,
    old: &SubnetPool,
    model: &Model,
    call: &Call,
) -> Result<()> {
    match new.prefixes.len().saturating_sub(old.prefixes.len()) {
        0 => Ok(()),
        added => check_quota(&new.standard.project, added, model, call),
    }
}

pub fn default_of(model: &Model, family: Family) -> Option<&SubnetPool> {
    model.all::<SubnetPool>().find(|pool| pool.is_default && pool.family == family)
}

/// Limits the number of a pool's prefixes. Prefixes are compared with each other, and removing a
/// few small prefixes can split one prefix into many.
pub(super) fn check_size(pool: &SubnetPool) -> Result<()> {
    let too_many =
        || Error::invalid(format!("a pool can have {} prefixes at most", Shape::MAX_ITEMS));
    (pool.prefixes.len() <= Shape::MAX_ITEMS).then_some(()).ok_or_else(too_many)
}

fn check(pool: &SubnetPool, model: &Model) -> Result<()> {
    check_size(pool)?;
    let family = pool.family;
    let lengths @ [min, default, max] =
        [pool.min_prefixlen, pool.default_prefixlen, pool.max_prefixlen];
    let longest = family.default_route().max_prefix_len();
    if pool.prefixes.iter().any(|prefix| Family::of(prefix.addr()) != family) {
        let message = "Cannot mix IPv4 and IPv6 prefixes in a subnet pool.";
        return Err(Error::typed_bad_request("PrefixVersionMismatch", message));
    }
    if !lengths.is_sorted() || max > longest {
        return Err(Error::typed_bad_request(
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

/// The networks whose API form changes with a pool's address scope: a network shows the scope of
/// its subnets' pool.
fn neighbours(pool: &SubnetPool, other: Option<&SubnetPool>, model: &Model) -> Vec<Key> {
    if other.is_none_or(|other| other.scope == pool.scope) {
        return Vec::new();
    }
    model.with(Subnet::BY_POOL, pool.id).map(|subnet| Key::of(subnet.network_id)).collect()
}
