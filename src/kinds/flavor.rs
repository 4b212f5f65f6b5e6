//! Flavors: the operator's catalogue of kinds of router. A router can have only a flavor whose
//! service profile names OVN's driver.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::kinds::{Declaration, ServiceProfile, service_profile};
use crate::model::{Fork, Model, OnDelete, Record, Reference, Standard, indexes};
use crate::ovn::Rendering;
use crate::policy::{DefaultRule, Policy, rules};
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Cell, Collection, Error, Extension, Field, Fields, Input, Member, Method, Neighbours,
    Operation, Owner, Reply, Resource, Result, Shape, Watchable, reply,
};
use crate::types::Id;

pub const DECLARATION: Declaration<Flavor> = Declaration {
    operations: Some(operations),
    watch: Some(Watchable::of::<Flavor>()),
    quotas: &[],
    extensions: EXTENSIONS,
    rendering: Rendering::NONE,
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("flavors", "Neutron Service Flavors", "2015-09-17",
        "A catalogue of kinds of router."),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flavor {
    pub id: Id<Flavor>,
    pub standard: Standard,
    pub name: String,
    pub service_type: String,
    pub enabled: bool,
    pub profiles: BTreeSet<Id<ServiceProfile>>,
}

impl Record for Flavor {
    const NAME: &str = "flavor";
    const PLURAL: &str = "flavors";

    fn label(&self) -> Cow<'_, str> {
        Cow::from(&self.name)
    }
}

indexes!(Flavor {
    BY_PROFILE: |flavor| flavor.profiles.iter().copied()
        => refers_to(Reference::to::<ServiceProfile>(OnDelete::Refuse));
});

const ROUTING: &str = "L3_ROUTER_NAT";

pub const DESCRIPTION: Shape = Shape::Text { max: 1024 };

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<Flavor>> = LazyLock::new(|| standard::with(StandardFields::empty(), [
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

const POLICY: &Policy = &Policy::new("flavor", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_flavor": [ANY_READER] was [ANYONE];
    "create_flavor" | "update_flavor" | "delete_flavor" | "create_flavor_service_profile"
    | "delete_flavor_service_profile":
        [ADMIN];
};

const ADD_PROFILE: &str = "create_flavor_service_profile";
const REMOVE_PROFILE: &str = "delete_flavor_service_profile";

pub fn operations() -> Vec<Operation> {
    let (bindings, one) =
        ("/flavors/{id}/service_profiles", "/flavors/{id}/service_profiles/{profile}");
    let mut operations = Collection::<Flavor>::whole().operations();
    let own = [
        Operation::write(Method::Post, bindings, "Give a flavor a profile", add_profile)
            .judged_by(ADD_PROFILE)
            .takes(binding().under("service_profile"))
            .gives(201, binding().under("service_profile")),
        Operation::write(Method::Delete, one, "Take a profile from a flavor", remove_profile)
            .judged_by(REMOVE_PROFILE),
    ];
    operations.extend(own.map(|operation| operation.governed_by(Flavor::POLICY)));
    operations
}

impl Resource for Flavor {
    const POLICY: &Policy = POLICY;
    const OWNER: Owner = Owner::Cloud;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const NEEDS_PROJECT: bool = false;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn create(self, fork: &mut Fork, _: &Call, _: &Input) -> Result<()> {
        if ![ROUTING, "FLAVORS"].contains(&self.service_type.as_str()) {
            let message = format!("Invalid service type: {}.", self.service_type);
            return Err(Error::typed_bad_request("InvalidServiceType", message));
        }
        fork.put(self);
        Ok(())
    }
}

/// Checks that a new router can have the flavor.
pub fn check_usable(flavor: &Flavor, model: &Model) -> Result<()> {
    let profile = flavor.profiles.first().and_then(|&id| model.get(id));
    let profile = profile.ok_or_else(|| binding_not_found(flavor, "any service profile"))?;
    // Neutron answers 503. Retrying does not help, so nucleon answers with a conflict.
    match (flavor.enabled, profile.enabled) {
        (false, _) => Err(Error::conflict("FlavorDisabled", "The flavor is not enabled.")),
        (_, false) => Err(Error::conflict("ServiceProfileDisabled", "Its profile is not enabled.")),
        _ => service_profile::check_driver(profile),
    }
}

/// The body that binds a service profile to a flavor.
fn binding() -> Shape {
    let projects = ["project_id", "tenant_id"].map(|name| Member::optional(name, Shape::TEXT));
    Shape::Record(projects.into_iter().chain([Member::required("id", Shape::Id)]).collect())
}

fn add_profile(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let mut flavor = call.view(fork).act_on::<Flavor>(ADD_PROFILE)?.clone();
    let id = Input::read(&binding(), Some("service_profile"), &call.body)?.get("id")?;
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
    let mut flavor = call.view(fork).act_on::<Flavor>(REMOVE_PROFILE)?.clone();
    if !call.parameter(1).parse().is_ok_and(|id| flavor.profiles.remove(&id)) {
        return Err(binding_not_found(&flavor, "that service profile"));
    }
    fork.put(flavor);
    Ok(Reply::new())
}

fn binding_not_found(flavor: &Flavor, what: &str) -> Error {
    let message = format!("Flavor {} does not have {what}.", flavor.id);
    Error::typed_not_found("FlavorServiceProfileBindingNotFound", message)
}
