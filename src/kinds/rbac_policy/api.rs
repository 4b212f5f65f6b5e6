//! The access policy and the rules for creating, updating and deleting an RBAC policy.

use std::sync::LazyLock;

use uuid::Uuid;

use super::{Access, EVERYONE, RbacPolicy, Shareable, sharing};
use crate::kinds::{Network, Subnet, SubnetPool, network};
use crate::model::{Fork, Key, Model};
use crate::policy::{DefaultRule, Guard, Policy, rules};
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Collection, Error, Field, Fields, Input, Neighbours, Operation, Resource, Result, Shape,
    View,
};
use crate::types::{Id, Word};

type F = Field<RbacPolicy>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<RbacPolicy>> = LazyLock::new(|| standard::with(StandardFields::PROJECT, [
    F::new("object_type", Shape::Keyword,
        "`network`, `qos_policy`, `security_group`, `address_scope`, `subnetpool` or `address_group`.",
        |policy, _| policy.object_type.into())
        .required(),
    F::new("object_id", Shape::Id, "What it shares.",
        |policy, _| policy.object.into())
        .required().indexed(RbacPolicy::BY_OBJECT)
        .store(|policy, object| policy.object = object),
    F::new("action", Shape::TEXT, "`access_as_shared`, or for a network also `access_as_external`.",
        |policy, _| policy.access.into())
        .required().one_of(Access::WORDS),
    F::new("target_tenant", Shape::TEXT, "The project that it shares with, or `*` for all.",
        |policy, _| (&policy.target).into())
        .required().writable()
        .store(|policy, target| policy.target = target),
]));

pub fn operations() -> Vec<Operation> {
    Collection::<RbacPolicy>::whole().noun("RBAC policy").operations()
}

const POLICY: &Policy = &Policy::new("rbac_policy", RULES).guarding(&[
    Guard::on("object_type"),
    Guard::on("object_id"),
    Guard::on("action"),
    Guard::on("target_tenant"),
]);

const RULES: &[DefaultRule] = rules! {
    "restrict_wildcard": ["not field:rbac_policy:target_tenant=*", ADMIN];
    "get_rbac_policy": [ADMIN, READER] was [ADMIN_OR_OWNER];
    "create_rbac_policy": [ADMIN, MEMBER] was [ANYONE];
    "update_rbac_policy" | "delete_rbac_policy": [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_rbac_policy:target_tenant":
        [ADMIN, "not field:rbac_policy:target_tenant=*"] was ["rule:restrict_wildcard"];
    "update_rbac_policy:target_tenant":
        [ADMIN, "not field:rbac_policy:target_tenant=*"]
        was ["rule:restrict_wildcard and rule:admin_or_owner"];
};

impl Resource for RbacPolicy {
    const POLICY: &Policy = POLICY;
    const NEIGHBOURS: Option<Neighbours<Self>> = Some(neighbours);

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let word = |name| Ok::<_, Error>(input.get::<String>(name)?.unwrap_or_default());
        self.object_type =
            Shareable::from_word(word("object_type")?.trim()).map_err(Error::invalid)?;
        let invalid_action = |problem| {
            Error::typed_bad_request("InvalidActionForType", format!("Bad action: {problem}."))
        };
        self.access = Access::from_word(&word("action")?).map_err(invalid_action)?;
        if self.access == Access::External && self.object_type != Shareable::Network {
            return Err(invalid_action("only a network can be external".into()));
        }
        check(&self, call.view(fork))?;
        if self.access == Access::External {
            fork.edit(Id::new(self.object), |network: &mut Network| network.external = true);
            network::metadata::follow_switches(fork, &call.config, Id::new(self.object))?;
        }
        touch_network(&self, fork);
        fork.put(self);
        Ok(())
    }

    fn update(self, old: &Self, fork: &mut Fork, call: &Call, _: &Input) -> Result<()> {
        if self.target == old.target {
            return Ok(());
        }
        check(&self, call.view(fork))?;
        touch_network(&self, fork);
        fork.put(self);
        check_revocation(old, fork)
    }

    /// Deletes the policy. A network stays external only while some policy grants external access.
    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        fork.delete(self.id);
        touch_network(self, fork);
        check_revocation(self, fork)?;
        let is_external = |policy: &Self| policy.access == Access::External;
        if is_external(self) && !fork.grants_of(self.object).any(is_external) {
            network::external::make_internal(fork, Id::new(self.object))?;
            network::metadata::follow_switches(fork, &call.config, Id::new(self.object))?;
        }
        Ok(())
    }
}

/// As in Neutron, sharing a network raises its revision, and sharing any other kind does not.
fn touch_network(policy: &RbacPolicy, fork: &mut Fork) {
    if (policy.object_type, policy.access) == (Shareable::Network, Access::Shared) {
        fork.touch::<Network>(Id::new(policy.object));
    }
}

fn check(policy: &RbacPolicy, view: View<'_>) -> Result<()> {
    let (RbacPolicy { object, access, target, .. }, caller) = (policy, &view.call.caller);
    if target != EVERYONE && target.parse::<Uuid>().is_err() {
        return Err(Error::invalid(format!("'{target}' is neither a project's id nor '*'")));
    }
    // Another project's object and a missing object get the same error, so ids reveal nothing.
    let may_share = |owner: &str| caller.is_admin() || owner == caller.project;
    if !view.model.standard(policy.object_key()).is_some_and(|it| may_share(&it.project)) {
        let kind = policy.object_type.word();
        return Err(Error::invalid(format!("there is no {kind} {object} that you may share")));
    }
    if view.model.grant_to(*object, *access, target).is_some() {
        let message = "An RBAC policy already exists with those values.";
        return Err(Error::conflict("DuplicateRbacPolicy", message));
    }
    let pool: Option<&SubnetPool> = view.model.get(Id::new(*object));
    match pool.and_then(|pool| pool.scope) {
        Some(scope) if !view.model.is_granted(scope.uuid(), Access::Shared, target) => Err(
            Error::invalid(format!("the pool's address scope {scope} is not shared with {target}")),
        ),
        _ => Ok(()),
    }
}

fn check_revocation(policy: &RbacPolicy, after: &Model) -> Result<()> {
    let is_default = after.get::<Network>(Id::new(policy.object)).is_some_and(|it| it.is_default);
    if is_default && policy.access == Access::External && policy.target == EVERYONE {
        return Err(sharing::in_use(policy.object, "the default external network is for everyone"));
    }
    sharing::check_users(policy, after)
}

/// The subnets of the policy's network: sharing a network makes its subnets visible too.
fn neighbours(policy: &RbacPolicy, _: Option<&RbacPolicy>, model: &Model) -> Vec<Key> {
    model.with(Subnet::BY_NETWORK, policy.object).map(|subnet| Key::of(subnet.id)).collect()
}
