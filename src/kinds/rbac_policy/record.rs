//! The stored record of an RBAC policy, and its indexes. A resource is `shared` with a project only
//! if an RBAC policy says so.

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};
use uuid::Uuid;

use crate::kinds::{AddressGroup, AddressScope, Network, QosPolicy, SecurityGroup, SubnetPool};
use crate::model::{Key, Kind, Model, OnDelete, Record, Reference, Shown, Standard, indexes};
use crate::types::{Id, Scalar, Word};

/// The target of a policy that is for every project.
pub const EVERYONE: &str = "*";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RbacPolicy {
    pub id: Id<RbacPolicy>,
    pub standard: Standard,
    pub object_type: Shareable,
    pub object: Uuid,
    pub access: Access,
    /// The id of the project that gets access, or [`EVERYONE`].
    pub target: String,
}

impl Record for RbacPolicy {
    const NAME: &str = "rbac_policy";
    const PLURAL: &str = "rbac_policies";
}

indexes!(RbacPolicy {
    BY_OBJECT: |policy| [policy.object]
        => refers_to(
            Reference::to_one_of(Shareable::KINDS, OnDelete::Cascade).shown(Shown::IN_REPLY)
        );
    /// The object, the access and the target, joined in one string.
    BY_GRANT: |policy| [grant(policy.object, policy.access, &policy.target)];
    /// The object's kind and the target, joined in one string.
    BY_TARGET: |policy| [target(policy.object_key().kind, &policy.target)];
});

/// The types of object that can be shared. Each variant is the name of a [`Kind`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
#[strum(serialize_all = "snake_case")]
pub enum Shareable {
    #[default]
    Network,
    QosPolicy,
    SecurityGroup,
    AddressScope,
    #[strum(serialize = "subnetpool")]
    SubnetPool,
    AddressGroup,
}

impl Word for Shareable {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Display, EnumString, IntoStaticStr, VariantNames, SerializeDisplay, DeserializeFromStr)]
pub enum Access {
    #[default]
    #[strum(serialize = "access_as_shared")]
    Shared,
    /// Access to a network for gateways and floating IPs.
    #[strum(serialize = "access_as_external")]
    External,
}

impl Word for Access {}

impl Shareable {
    /// The kind that each variant stands for, in the order of the variants.
    const KINDS: &[Kind] = &[
        Network::KIND,
        QosPolicy::KIND,
        SecurityGroup::KIND,
        AddressScope::KIND,
        SubnetPool::KIND,
        AddressGroup::KIND,
    ];
}

impl RbacPolicy {
    pub fn object_key(&self) -> Key {
        let kind = Shareable::KINDS[self.object_type as usize];
        Key { kind, uuid: self.object }
    }
}

impl Model {
    /// The policy that grants `access` to exactly `target`.
    pub fn grant_to(&self, object: Uuid, access: Access, target: &str) -> Option<&RbacPolicy> {
        self.with(RbacPolicy::BY_GRANT, grant(object, access, target)).next()
    }

    /// Whether a project has `access` to an object. The cost is the same however many projects the
    /// object is shared with.
    pub fn is_granted(&self, object: Uuid, access: Access, project: &str) -> bool {
        [EVERYONE, project].iter().any(|target| self.grant_to(object, access, target).is_some())
    }

    /// The ids of the records of one kind to which a policy gives the project any access.
    pub fn granted(&self, kind: Kind, project: &str) -> impl Iterator<Item = Uuid> {
        let targets = [EVERYONE, project].map(|project| target(kind, project));
        let policies = targets.into_iter().flat_map(|it| self.with(RbacPolicy::BY_TARGET, it));
        policies.map(|policy| policy.object)
    }

    pub fn grants_of(&self, object: Uuid) -> impl Iterator<Item = &RbacPolicy> {
        self.with(RbacPolicy::BY_OBJECT, object)
    }
}

fn grant(object: Uuid, access: Access, target: &str) -> Scalar<'static> {
    format!("{object} {} {target}", access.word()).into()
}

fn target(kind: Kind, project: &str) -> Scalar<'static> {
    format!("{} {project}", kind.name()).into()
}
