//! Sharing. A resource is `shared` with a project if a policy here says so, and in no other way.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Facet, Indexed, Key, Kind, Model, Standard};
use crate::types::{Id, Scalar, words};

/// The target of a policy that is for every project.
pub const EVERYONE: &str = "*";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RbacPolicy {
    pub id: Id<RbacPolicy>,
    pub standard: Standard,
    pub object_type: Shareable,
    pub object: Uuid,
    pub access: Access,
    /// A project, or [`EVERYONE`].
    pub target: String,
}

words! {
    /// Each is the name of a [`Kind`].
    pub enum Shareable {
        Network = "network",
        QosPolicy = "qos_policy",
        SecurityGroup = "security_group",
        AddressScope = "address_scope",
        SubnetPool = "subnetpool",
        AddressGroup = "address_group",
    }
}

words! {
    pub enum Access {
        Shared = "access_as_shared",
        /// For networks: gateways and floating IPs may be on it.
        External = "access_as_external",
    }
}

impl RbacPolicy {
    pub fn object_key(&self) -> Key {
        let kind = match self.object_type {
            Shareable::Network => Kind::Network,
            Shareable::QosPolicy => Kind::QosPolicy,
            Shareable::SecurityGroup => Kind::SecurityGroup,
            Shareable::AddressScope => Kind::AddressScope,
            Shareable::SubnetPool => Kind::SubnetPool,
            Shareable::AddressGroup => Kind::AddressGroup,
        };
        Key { kind, uuid: self.object }
    }
}

impl Model {
    /// The policy for exactly this target.
    pub fn grant_to(&self, object: Uuid, access: Access, target: &str) -> Option<&RbacPolicy> {
        self.rbac_policies.with(Facet::Grant, grant(object, access, target)).next()
    }

    /// It costs the same however many projects an object is shared with.
    pub fn is_granted(&self, object: Uuid, access: Access, project: &str) -> bool {
        [EVERYONE, project].iter().any(|target| self.grant_to(object, access, target).is_some())
    }

    /// The records of a kind to which a project has some access that a policy gives.
    pub fn granted(&self, kind: Kind, project: &str) -> impl Iterator<Item = Uuid> {
        let targets = [EVERYONE, project].map(|project| target(kind, project));
        let policies =
            targets.into_iter().flat_map(|it| self.rbac_policies.with(Facet::Target, it));
        policies.map(|policy| policy.object)
    }

    pub fn grants_of(&self, object: Uuid) -> impl Iterator<Item = &RbacPolicy> {
        self.rbac_policies.with(Facet::Object, object)
    }
}

fn grant(object: Uuid, access: Access, target: &str) -> Scalar<'static> {
    format!("{object} {} {target}", access.word()).into()
}

fn target(kind: Kind, project: &str) -> Scalar<'static> {
    format!("{} {project}", kind.name()).into()
}

impl Indexed for RbacPolicy {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        vec![
            (Facet::Object, self.object.into()),
            (Facet::Grant, grant(self.object, self.access, &self.target)),
            (Facet::Target, target(self.object_key().kind, &self.target)),
        ]
    }
}
