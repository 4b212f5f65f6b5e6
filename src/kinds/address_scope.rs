//! Address scopes: sets of subnet pools in which no address occurs twice.

use std::borrow::Cow;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::config::QuotaOption;
use crate::kinds::rbac_policy::{Access, EVERYONE, Shareable, sharing};
use crate::kinds::{Declaration, Network, Subnet, SubnetPool};
use crate::model::{Fork, Model, Record, Standard, indexes};
use crate::ovn::Rendering;
use crate::policy::{DefaultRule, Guard, Policy, rules};
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Collection, Error, Extension, Field, Fields, Input, Location, Neighbours, Operation,
    Resource, Result, Shape, View, Watchable,
};
use crate::types::Id;
use crate::types::ip::{self, Family};

pub const DECLARATION: Declaration<AddressScope> = Declaration {
    operations: Some(operations),
    watch: Some(Watchable::of::<AddressScope>()),
    quotas: &[QuotaOption::beyond_neutron("address_scope", 1000, "Address scopes")],
    extensions: EXTENSIONS,
    rendering: Rendering::NONE,
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("address-scope", "Address scope", "2015-07-26",
        "Sets of subnet pools that do not overlap."),
];

/// A set of subnet pools whose prefixes do not overlap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AddressScope {
    pub id: Id<AddressScope>,
    pub standard: Standard,
    pub name: String,
    pub family: Family,
}

impl Record for AddressScope {
    const NAME: &str = "address_scope";
    const PLURAL: &str = "address_scopes";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(AddressScope {
    BY_NAME: |scope| [&scope.name];
});

type F = Field<AddressScope>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<AddressScope>> = LazyLock::new(|| standard::with(StandardFields::PROJECT, [
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |scope, _| (&scope.name).into())
        .writable().indexed(AddressScope::BY_NAME)
        .store(|scope, name| scope.name = name),
    F::new("ip_version", Shape::IP_VERSION, "4 or 6.",
        |scope, _| scope.family.into())
        .required()
        .store(|scope, family| scope.family = family),
    sharing::field("The caller's project may put pools in it. True shares it with all, for good.")
        .writable(),
]));

const POLICY: &Policy =
    &Policy::new("address_scope", RULES).guarding(&[Guard::on("shared").unless("false")]);

const RULES: &[DefaultRule] = rules! {
    "shared_address_scopes": ["field:address_scopes:shared=True"];
    "get_address_scope":
        [ADMIN, READER, "rule:shared_address_scopes"]
        was [ADMIN_OR_OWNER, "rule:shared_address_scopes"];
    "create_address_scope": [ADMIN, MEMBER] was [ANYONE];
    "update_address_scope" | "delete_address_scope": [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_address_scope:shared" | "update_address_scope:shared": [ADMIN];
};

pub fn operations() -> Vec<Operation> {
    Collection::<AddressScope>::whole().operations()
}

impl Resource for AddressScope {
    const POLICY: &Policy = POLICY;
    const CAN_BE_PUBLIC: bool = true;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn is_public(&self, view: View<'_>) -> bool {
        sharing::is_shared(self, view)
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        sharing::shared_with_caller(view)
    }

    fn create(self, fork: &mut Fork, _: &Call, input: &Input) -> Result<()> {
        fork.put(self.clone());
        sharing::apply(fork, Shareable::AddressScope, &self, input)
    }

    fn update(self, _: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let is_public = fork.grant_to(self.id.uuid(), Access::Shared, EVERYONE).is_some();
        if is_public && input.get("shared")? == Some(false) {
            let message = format!("Address scope {} is shared, and cannot be unshared.", self.id);
            return Err(Error::typed_bad_request("AddressScopeUpdateError", message));
        }
        self.create(fork, call, input)
    }
}

/// The address scope of a network's subnets of one family. These subnets are all in one scope, or
/// all in none.
pub fn of_network(model: &Model, network: Id<Network>, family: Family) -> Option<Id<AddressScope>> {
    let mut subnets = model.subnets_of(network).filter(|subnet| subnet.family() == family);
    subnets.find_map(|subnet| model.get(subnet.pool?)?.scope)
}

pub fn affinity_error() -> Error {
    let message = "Subnets of one family on a network must be in the same address scope.";
    Error::typed_bad_request("NetworkAddressScopeAffinityError", message)
}

/// Checks a new or changed pool against its address scope, and against its previous scope `was_in`.
pub fn check_pool(
    pool: &SubnetPool,
    was_in: Option<Id<AddressScope>>,
    view: View<'_>,
) -> Result<()> {
    let (model, caller) = (view.model, &view.call.caller);
    if let Some(old) = was_in.and_then(|id| model.get(id))
        && old.standard.project != caller.project
        && !caller.is_admin()
    {
        let message = format!("Subnet pool {} is in another project's address scope.", pool.id);
        return Err(Error::typed_bad_request("IllegalSubnetPoolUpdate", message));
    }
    if pool.scope != was_in {
        let neighbours = model.with(Subnet::BY_POOL, pool.id);
        let neighbours = neighbours.flat_map(|subnet| model.subnets_of(subnet.network_id));
        let mut others = neighbours.filter(|it| it.family() == pool.family);
        if others.any(|subnet| subnet.pool != Some(pool.id)) {
            return Err(affinity_error());
        }
    }
    let Some(scope) = pool.scope.and_then(|id| model.get(id)) else { return Ok(()) };
    if scope.family != pool.family {
        let message = format!("Address scope {} is for IPv{}.", scope.id, scope.family);
        return Err(Error::typed_bad_request(
            "IllegalSubnetPoolIpVersionAssociationToAddressScope",
            message,
        ));
    }
    let mut others =
        model.with(SubnetPool::BY_ADDRESS_SCOPE, scope.id).filter(|it| it.id != pool.id);
    match others.find_map(|other| ip::first_overlap(&pool.prefixes, &other.prefixes)) {
        Some(taken) => Err(Error::conflict(
            "AddressScopePrefixConflict",
            format!("Another subnet pool in address scope {} has {taken}.", scope.id),
        )),
        None => Ok(()),
    }
}
