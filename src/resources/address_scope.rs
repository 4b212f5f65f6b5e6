//! Address scopes: sets of subnet pools in which no address occurs twice.

use std::sync::LazyLock;

use super::common::standard::{self, Has};
use super::common::{Call, Error, Field, Fields, Input, Resource, Result, Shape, View};
use super::sharing;
use crate::model::{
    Access, AddressScope, EVERYONE, Facet, Fork, Model, Network, Role, Shareable, SubnetPool,
};
use crate::policy::Ownership;
use crate::types::Id;
use crate::types::ip::{self, Family};

type F = Field<AddressScope>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<AddressScope>> = LazyLock::new(|| standard::with(Has::PROJECT, [
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |scope, _| (&scope.name).into())
        .writable().indexed(Facet::Name)
        .store(|scope, name| scope.name = name),
    F::new("ip_version", Shape::IP_VERSION, "4 or 6.",
        |scope, _| scope.family.into())
        .required()
        .store(|scope, family| scope.family = family),
    sharing::field("The caller's project may put pools in it. True shares it with all, for good.")
        .writable(),
]));

impl Resource for AddressScope {
    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn ownership<'a>(&'a self, view: View<'a>) -> Ownership<'a> {
        sharing::ownership(self, view)
    }

    fn create(self, fork: &mut Fork, _: &Call, input: &Input) -> Result<()> {
        fork.put(self.clone());
        sharing::apply(fork, Shareable::AddressScope, &self, input)
    }

    fn update(self, _: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let is_public = fork.grant_to(self.id.uuid(), Access::Shared, EVERYONE).is_some();
        if is_public && input.get("shared")? == Some(false) {
            let message = format!("Address scope {} is shared, and cannot be unshared.", self.id);
            return Err(Error::unfit("AddressScopeUpdateError", message));
        }
        self.create(fork, call, input)
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        if let Some(pool) = fork.subnetpools.with(Facet::AddressScope, self.id).next() {
            let message =
                format!("Address scope {} is in use by subnet pool {}.", self.id, pool.id);
            return Err(Error::conflict("AddressScopeInUse", message));
        }
        sharing::remove(fork, self);
        Ok(())
    }
}

/// A network's subnets of one family are all in one scope, or in none.
pub fn of_network(model: &Model, network: Id<Network>, family: Family) -> Option<Id<AddressScope>> {
    let mut subnets = model.subnets_of(network).filter(|subnet| subnet.family() == family);
    subnets.find_map(|subnet| model.get(subnet.pool?)?.scope)
}

pub fn affinity_error() -> Error {
    let message = "Subnets of one family on a network must be in the same address scope.";
    Error::unfit("NetworkAddressScopeAffinityError", message)
}

/// What the scopes that a pool is in, and was in, demand of it.
pub fn check_pool(
    pool: &SubnetPool,
    was_in: Option<Id<AddressScope>>,
    view: View<'_>,
) -> Result<()> {
    let (model, caller) = (view.model, &view.call.caller);
    if let Some(old) = was_in.and_then(|id| model.get(id))
        && old.standard.project != caller.project
        && !caller.has(Role::Admin)
    {
        let message = format!("Subnet pool {} is in another project's address scope.", pool.id);
        return Err(Error::unfit("IllegalSubnetPoolUpdate", message));
    }
    if pool.scope != was_in {
        let neighbours = model.subnets.with(Facet::SubnetPool, pool.id);
        let neighbours = neighbours.flat_map(|subnet| model.subnets_of(subnet.network_id));
        let mut others = neighbours.filter(|it| it.family() == pool.family);
        if others.any(|subnet| subnet.pool != Some(pool.id)) {
            return Err(affinity_error());
        }
    }
    let Some(scope) = pool.scope.and_then(|id| model.get(id)) else { return Ok(()) };
    if scope.family != pool.family {
        let message = format!("Address scope {} is for IPv{}.", scope.id, scope.family);
        return Err(Error::unfit("IllegalSubnetPoolIpVersionAssociationToAddressScope", message));
    }
    let others =
        model.subnetpools.with(Facet::AddressScope, scope.id).filter(|it| it.id != pool.id);
    let mut taken = others.flat_map(|other| &other.prefixes);
    match taken.find(|&&taken| pool.prefixes.iter().any(|&own| ip::overlap(own, taken))) {
        Some(taken) => Err(Error::conflict(
            "AddressScopePrefixConflict",
            format!("Another subnet pool in address scope {} has {taken}.", scope.id),
        )),
        None => Ok(()),
    }
}
