//! The record that says that this store holds a cloud which was adopted from Neutron.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::config::Config;
use crate::kinds::Declaration;
use crate::model::{Model, Record, Standard, indexes};
use crate::ovn::Rendering;
use crate::types::{Id, Time};

pub const DECLARATION: Declaration<NeutronCloud> = Declaration {
    operations: None,
    watch: None,
    quotas: &[],
    extensions: &[],
    rendering: Rendering::NONE,
};

/// The release in which Neutron changed the defaults of `ovn_router_indirect_snat` and
/// `ovs_create_tap` to true, and began to schedule gateways with HA chassis groups.
pub const RELEASE_29: u8 = 29;

/// A store has at most one such record. Its adopted rows are those that belong to no resource, such
/// as the drop group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NeutronCloud {
    pub id: Id<NeutronCloud>,
    pub standard: Standard,
    /// Neutron's major version.
    pub release: u8,
    pub phase: Phase,
    /// The resources that the operator agreed to leave in Neutron's tables. An export keeps them.
    pub left_behind: BTreeSet<Uuid>,
    /// The ids of some resources that were imported, by which an export knows the cloud's database.
    pub sample: BTreeSet<Uuid>,
    /// The last sign that a Neutron was running after the import.
    pub last_sign: Option<SignOfNeutron>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// An import has begun, and has not finished.
    #[default]
    Importing,
    Adopted,
    /// An export has begun, and may have finished.
    Exported,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SignOfNeutron {
    pub at: Time,
    pub description: String,
}

impl SignOfNeutron {
    /// How often a sign that lasts is recorded again.
    pub const RENEWAL: Duration = Duration::from_secs(30);

    /// Whether the Neutron that gave this sign may still be running.
    pub fn is_recent(&self, now: Time) -> bool {
        now < self.at.after(Self::RENEWAL * 4)
    }
}

impl Record for NeutronCloud {
    const NAME: &str = "neutron_cloud";
    const PLURAL: &str = "neutron_clouds";
}

indexes!(NeutronCloud {});

impl NeutronCloud {
    pub const ID: Id<Self> = Id::new(Uuid::nil());

    /// Why the API must not be served from this store, if it must not.
    pub fn why_not_served(&self) -> Option<&'static str> {
        match self.phase {
            Phase::Adopted => None,
            Phase::Importing => {
                Some("an import has not finished; run `nucleon import neutron` again")
            }
            Phase::Exported => Some(
                "this cloud has been handed back to Neutron. If the export did not finish, run \
                 `nucleon export neutron` again; to switch once more, run `nucleon import neutron`",
            ),
        }
    }
}

impl Model {
    pub fn neutron_cloud(&self) -> Option<&NeutronCloud> {
        self.get(NeutronCloud::ID)
    }

    /// Whether SNAT covers every source address. Unless the option is set, an adopted cloud keeps the
    /// default of its release.
    pub fn has_indirect_snat(&self, config: &Config) -> bool {
        config.routers.indirect_snat.or(self.has_newer_defaults()).unwrap_or(true)
    }

    /// Whether Nova is asked to create taps. Unless the option is set, an adopted cloud keeps the
    /// default of its release.
    pub fn has_early_taps(&self, config: &Config) -> bool {
        config.ovn.create_tap.or(self.has_newer_defaults()).unwrap_or(false)
    }

    fn has_newer_defaults(&self) -> Option<bool> {
        self.neutron_cloud().map(|cloud| cloud.release >= RELEASE_29)
    }
}
