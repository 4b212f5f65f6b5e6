//! Service profiles. Each names the driver behind a flavor, and OVN is the only driver.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::kinds::{Declaration, flavor};
use crate::model::{Fork, Record, Standard, indexes};
use crate::ovn::Rendering;
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Collection, Error, Field, Fields, Input, Neighbours, Operation, Owner, Resource, Result,
    Shape, Watchable, check_unused,
};
use crate::types::Id;

pub const DECLARATION: Declaration<ServiceProfile> = Declaration {
    operations: Some(operations),
    watch: Some(Watchable::of::<ServiceProfile>()),
    quotas: &[],
    extensions: &[],
    rendering: Rendering::NONE,
};

/// A profile that names the driver behind a flavor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServiceProfile {
    pub id: Id<ServiceProfile>,
    pub standard: Standard,
    pub driver: String,
    pub metainfo: String,
    pub enabled: bool,
}

impl Record for ServiceProfile {
    const NAME: &str = "service_profile";
    const PLURAL: &str = "service_profiles";
}

indexes!(ServiceProfile {});

/// Neutron's name for the OVN driver, which operators' scripts use.
const OVN_DRIVER: &str = "neutron.services.ovn_l3.service_providers.ovn.OvnDriver";

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<ServiceProfile>> = LazyLock::new(|| standard::with(StandardFields::empty(), [
    standard::description(flavor::DESCRIPTION.or_null()),
    Field::<ServiceProfile>::new("driver", Shape::TEXT, "Empty, or the name of Neutron's OVN driver.",
        |profile, _| (&profile.driver).into())
        .writable()
        .store(|profile, driver| profile.driver = driver),
    Field::<ServiceProfile>::new("metainfo", Shape::Text { max: 4096 }.or_null(), "Any text.",
        |profile, _| (&profile.metainfo).into())
        .writable()
        .store(|profile, metainfo: Option<_>| profile.metainfo = metainfo.unwrap_or_default()),
    Field::<ServiceProfile>::new("enabled", Shape::Bool.or_null(), "Whether new routers may have its flavors.",
        |profile, _| profile.enabled.into())
        .writable().default(true)
        .store(|profile, enabled: Option<_>| profile.enabled = enabled.unwrap_or(true)),
]));

const POLICY: &Policy = &Policy::new("service_profile", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_service_profile" | "create_service_profile" | "update_service_profile"
    | "delete_service_profile":
        [ADMIN];
};

pub fn operations() -> Vec<Operation> {
    Collection::<ServiceProfile>::whole().at("/service_profiles").operations()
}

impl Resource for ServiceProfile {
    const POLICY: &Policy = POLICY;
    const OWNER: Owner = Owner::Cloud;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn create(self, fork: &mut Fork, _: &Call, _: &Input) -> Result<()> {
        if self.driver.is_empty() && self.metainfo.is_empty() {
            let message = "A service profile needs either a driver or metainfo.";
            return Err(Error::typed_bad_request("ServiceProfileEmpty", message));
        }
        if !self.driver.is_empty() {
            check_driver(&self)?;
        }
        fork.put(self);
        Ok(())
    }

    fn update(self, _: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        check_unused(fork, &self)?;
        self.create(fork, call, input)
    }
}

pub fn check_driver(profile: &ServiceProfile) -> Result<()> {
    if profile.driver == OVN_DRIVER {
        return Ok(());
    }
    let message = format!("There is no driver '{}': the only one is {OVN_DRIVER}.", profile.driver);
    Err(Error::typed_not_found("ServiceProfileDriverNotFound", message))
}
