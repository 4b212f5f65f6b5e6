//! How two Models differ, as one caller sees them. A dry run lists this, and a watch streams it.

mod neighbours;
pub mod watch;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::common::{Call, Member, Presenter, Reply, Resource, Shape, View};
use crate::model::{self, Agent, Hosts, Key, Kind, Model};
use crate::types::words;
pub use neighbours::with_neighbours;

words! {
    pub enum Verb {
        Created = "created",
        Updated = "updated",
        Deleted = "deleted",
    }
}

/// A resource that comes into the caller's sight is created, and one that leaves it is deleted.
pub struct Change {
    pub verb: Verb,
    pub kind: Kind,
    /// As it is, or as it last was.
    seen: Seen,
}

struct Seen {
    id: String,
    project: String,
    body: Reply,
}

/// How the records of one kind are shown.
struct Shown {
    kind: Kind,
    can_see: fn(View<'_>, Key) -> bool,
    see: fn(View<'_>, Key) -> Option<Seen>,
}

const fn shown<R: Resource>() -> Shown {
    Shown { kind: R::KIND, can_see: |view, key| view.get::<R>(key.id()).is_ok(), see: see::<R> }
}

const KINDS: &[Shown] = &[
    shown::<model::Network>(),
    shown::<model::Subnet>(),
    shown::<model::AddressGroup>(),
    shown::<model::SecurityGroup>(),
    shown::<model::SecurityGroupRule>(),
    shown::<model::Port>(),
    shown::<model::Router>(),
    shown::<model::FloatingIp>(),
    shown::<model::Segment>(),
    shown::<model::SubnetPool>(),
    shown::<model::AddressScope>(),
    shown::<model::QosPolicy>(),
    shown::<model::QosRule>(),
    shown::<model::Trunk>(),
    shown::<model::PortForwarding>(),
    shown::<model::RbacPolicy>(),
    shown::<model::LogResource>(),
    shown::<model::DefaultSecurityGroupRule>(),
    shown::<model::SecurityGroupDefaultStatefulness>(),
    shown::<model::Flavor>(),
    shown::<model::ServiceProfile>(),
    Shown { see: see_agent, ..shown::<Agent>() },
];

fn see<R: Resource>(view: View<'_>, key: Key) -> Option<Seen> {
    let resource = view.model.get::<R>(key.id()).filter(|it| view.can_see(*it))?;
    let (id, project) = (resource.public_id(), resource.standard().project.clone());
    Some(Seen { id, project, body: Presenter::whole(view).bare(resource) })
}

/// As it was stored, and not as this server sees it now.
fn see_agent(View { model, call }: View<'_>, key: Key) -> Option<Seen> {
    let hosts = Hosts::from_iter([model.get::<Agent>(key.id())?.seen.clone()]).into();
    see::<Agent>(Call { hosts, ..call.clone() }.view(model), key)
}

fn way_of(kind: Kind) -> Option<&'static Shown> {
    KINDS.iter().find(|shown| shown.kind == kind)
}

pub fn can_see(view: View<'_>, key: Key) -> bool {
    way_of(key.kind).is_some_and(|shown| (shown.can_see)(view, key))
}

impl Change {
    pub fn of(key: Key, models: [&Model; 2], call: &Call) -> Option<Self> {
        let see = way_of(key.kind)?.see;
        let (verb, seen) = match models.map(|model| see(call.view(model), key)) {
            [None, Some(new)] => (Verb::Created, new),
            [Some(old), Some(new)] if old.body != new.body => (Verb::Updated, new),
            [Some(old), None] => (Verb::Deleted, old),
            _ => return None,
        };
        Some(Self { verb, kind: key.kind, seen })
    }
}

/// The form of [`summary`].
pub fn summary_shape() -> Shape {
    let text = |name| Member::required(name, Shape::TEXT);
    let name = Member::required("name", Shape::TEXT.or_null());
    let item = Shape::Record(vec![text("type"), text("id"), name]);
    let lists = Verb::WORDS.iter().map(|verb| Member::required(*verb, item.clone().list()));
    Shape::Record(lists.collect()).named("DryRun")
}

/// The type, id and name of what was created, updated and deleted.
pub fn summary(keys: &[Key], models: [&Model; 2], call: &Call) -> Value {
    let mut lists = vec![Vec::new(); Verb::WORDS.len()];
    for key in with_neighbours(&BTreeSet::from_iter(keys.iter().copied()), models) {
        let Some(Change { verb, kind, seen }) = Change::of(key, models, call) else { continue };
        let name = serde_json::from_slice::<Value>(&seen.body).unwrap_or_default()["name"].take();
        lists[verb as usize].push(json!({"type": kind.name(), "id": seen.id, "name": name}));
    }
    Value::from_iter(Verb::WORDS.iter().copied().zip(lists))
}
