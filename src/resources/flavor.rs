//! Flavors and their service profiles: the operator's catalogue of kinds of router. OVN is the
//! one driver, so a router can have only a flavor whose profile names that.

use std::sync::LazyLock;

use serde_json::json;

use super::common::standard::{self, Has};
use super::common::{
    Call, Cell, Collection, Error, Field, Fields, Input, Member, Method, Operation, Reply,
    Resource, Result, Shape, reply,
};
use crate::model::{Facet, Flavor, Fork, Kind, Model, ServiceProfile};
use crate::policy::Action;

/// Neutron's name for it, which operators' scripts use.
const OVN_DRIVER: &str = "neutron.services.ovn_l3.service_providers.ovn.OvnDriver";
const ROUTING: &str = "L3_ROUTER_NAT";
const DESCRIPTION: Shape = Shape::Text { max: 1024 };

#[rustfmt::skip]
static FLAVOR_FIELDS: LazyLock<Fields<Flavor>> = LazyLock::new(|| standard::with(Has::empty(), [
    standard::description(DESCRIPTION.or_null()),
    Field::<Flavor>::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |flavor, _| (&flavor.name).into())
        .writable()
        .store(|flavor, name| flavor.name = name),
    Field::<Flavor>::new("service_type", Shape::TEXT, "`L3_ROUTER_NAT` for routers.",
        |flavor, _| (&flavor.service_type).into())
        .required()
        .store(|flavor, service_type| flavor.service_type = service_type),
    Field::<Flavor>::new("enabled", Shape::Bool.or_null(), "Whether new routers may have it.",
        |flavor, _| flavor.enabled.into())
        .writable().default(true)
        .store(|flavor, enabled: Option<_>| flavor.enabled = enabled.unwrap_or(true)),
    Field::<Flavor>::new("service_profiles", Shape::Id.list(), "Its profiles. They are added through their own path.",
        |flavor, _| Cell::nested(&flavor.profiles))
        .writable(),
]));

#[rustfmt::skip]
static PROFILE_FIELDS: LazyLock<Fields<ServiceProfile>> = LazyLock::new(|| standard::with(Has::empty(), [
    standard::description(DESCRIPTION.or_null()),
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

fn link() -> Shape {
    let projects = ["project_id", "tenant_id"].map(|name| Member::optional(name, Shape::TEXT));
    Shape::Record(projects.into_iter().chain([Member::required("id", Shape::Id)]).collect())
}

pub fn operations() -> Vec<Operation> {
    let (links, one) =
        ("/flavors/{id}/service_profiles", "/flavors/{id}/service_profiles/{profile}");
    let mut operations = Collection::<Flavor>::whole().operations();
    operations.extend(Collection::<ServiceProfile>::whole().at("/service_profiles").operations());
    let own = [
        Operation::write(Method::Post, links, "Give a flavor a profile", add_profile)
            .takes(link().under("service_profile"))
            .gives(201, link().under("service_profile")),
        Operation::write(Method::Delete, one, "Take a profile from a flavor", remove_profile),
    ];
    operations.extend(own.map(|operation| operation.governed_by(Kind::Flavor.name())));
    operations
}

impl Resource for Flavor {
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &FLAVOR_FIELDS
    }

    fn create(self, fork: &mut Fork, _: &Call, _: &Input) -> Result<()> {
        if ![ROUTING, "FLAVORS"].contains(&self.service_type.as_str()) {
            let message = format!("Invalid service type: {}.", self.service_type);
            return Err(Error::unfit("InvalidServiceType", message));
        }
        fork.put(self);
        Ok(())
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        if let Some(router) = fork.routers.with(Facet::Flavor, self.id).next() {
            let message = format!("Flavor {} is used by router {}.", self.id, router.id);
            return Err(Error::conflict("FlavorInUse", message));
        }
        fork.remove(self.id);
        Ok(())
    }
}

impl Resource for ServiceProfile {
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &PROFILE_FIELDS
    }

    fn create(self, fork: &mut Fork, _: &Call, _: &Input) -> Result<()> {
        if self.driver.is_empty() && self.metainfo.is_empty() {
            let message = "A service profile needs either a driver or metainfo.";
            return Err(Error::unfit("ServiceProfileEmpty", message));
        }
        if !self.driver.is_empty() {
            check_driver(&self)?;
        }
        fork.put(self);
        Ok(())
    }

    fn update(self, _: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        check_unused(&self, fork)?;
        self.create(fork, call, input)
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        check_unused(self, fork)?;
        fork.remove(self.id);
        Ok(())
    }
}

/// Whether a new router can have it.
pub fn check_usable(flavor: &Flavor, model: &Model) -> Result<()> {
    let profile = flavor.profiles.first().and_then(|&id| model.get(id));
    let profile = profile.ok_or_else(|| unlinked(flavor, "any service profile"))?;
    // Neutron says 503. Retrying does not help, so this is the client's conflict.
    match (flavor.enabled, profile.enabled) {
        (false, _) => Err(Error::conflict("FlavorDisabled", "The flavor is not enabled.")),
        (_, false) => Err(Error::conflict("ServiceProfileDisabled", "Its profile is not enabled.")),
        _ => check_driver(profile),
    }
}

fn check_driver(profile: &ServiceProfile) -> Result<()> {
    if profile.driver == OVN_DRIVER {
        return Ok(());
    }
    let message = format!("There is no driver '{}': the only one is {OVN_DRIVER}.", profile.driver);
    Err(Error::missing("ServiceProfileDriverNotFound", message))
}

fn check_unused(profile: &ServiceProfile, model: &Model) -> Result<()> {
    match model.flavors.with(Facet::Object, profile.id).next() {
        Some(flavor) => Err(Error::conflict(
            "ServiceProfileInUse",
            format!("Service profile {} is used by flavor {}.", profile.id, flavor.id),
        )),
        None => Ok(()),
    }
}

fn add_profile(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let mut flavor = call.view(fork).target::<Flavor>(Action::Update)?.clone();
    let id = Input::read(&link(), Some("service_profile"), &call.body)?.get("id")?;
    let profile: &ServiceProfile = call.view(fork).get(id.unwrap_or_default())?;
    if !flavor.profiles.insert(profile.id) {
        let message = format!("Flavor {} already has service profile {}.", flavor.id, profile.id);
        return Err(Error::conflict("FlavorServiceProfileBindingExists", message));
    }
    let added = reply(json!({"service_profile": {"id": profile.id}}));
    fork.put(flavor);
    added
}

fn remove_profile(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let mut flavor = call.view(fork).target::<Flavor>(Action::Update)?.clone();
    if !call.parameter(1).parse().is_ok_and(|id| flavor.profiles.remove(&id)) {
        return Err(unlinked(&flavor, "that service profile"));
    }
    fork.put(flavor);
    Ok(Reply::new())
}

fn unlinked(flavor: &Flavor, what: &str) -> Error {
    let message = format!("Flavor {} does not have {what}.", flavor.id);
    Error::missing("FlavorServiceProfileBindingNotFound", message)
}
