//! The fields and filters that many kinds share.

use bitflags::bitflags;

use super::{Cell, Criterion, Error, Field, Fields, Filter, Member, Resource, Result, Shape, tags};
use crate::model::Index;
use crate::types::Time;

bitflags! {
    /// What a kind shows besides its id and its own fields.
    #[derive(Clone, Copy)]
    pub struct StandardFields: u8 {
        /// The `project_id` and `tenant_id` fields. Without this flag a create may still name a
        /// project, as clients do for every kind.
        const PROJECT = 1 << 0;
        const DESCRIPTION = 1 << 1;
        /// The timestamps and the revision number.
        const HISTORY = 1 << 2;
        const TAGS = 1 << 3;
    }
}

/// The field table of a kind that has the fields `own` and all the standard fields.
pub fn fields<R: Resource>(own: impl IntoIterator<Item = Field<R>>) -> Fields<R> {
    with(StandardFields::all(), own)
}

pub fn with<R: Resource>(
    has: StandardFields,
    own: impl IntoIterator<Item = Field<R>>,
) -> Fields<R> {
    let mut fields = Fields::new([id()].into_iter().chain(own));
    fields.all.extend(has.contains(StandardFields::DESCRIPTION).then(|| description(Shape::TEXT)));
    let mut owners = Vec::from(owners(has.contains(StandardFields::PROJECT)));
    // A kind may define one of these fields in its own way.
    owners.retain(|owner| fields.get(owner.name()).is_none());
    fields.all.extend(owners);
    if has.contains(StandardFields::TAGS) {
        let show = Field::<R>::new("tags", Shape::TEXT.set(), "Labels, sorted.", |r, _| {
            Cell::nested(&r.standard().tags)
        });
        fields.all.push(show.creatable().store(|r, tags| r.standard_mut().tags = tags));
        fields.filters.extend(tags::filters());
    }
    if has.contains(StandardFields::HISTORY) {
        fields.all.extend(history());
        let doc = "Changed at or after this time.";
        fields.filters.push(Filter { name: "changed_since", doc, read: changed_since });
    }
    fields
}

pub fn id<R: Resource>() -> Field<R> {
    Field::<R>::new("id", Shape::Id, "Its id.", |r, _| r.id().into())
}

fn owners<R: Resource>(are_shown: bool) -> [Field<R>; 2] {
    let project = "Its project. Only an administrator or a service may name another.";
    [("project_id", project), ("tenant_id", "The same as `project_id`.")].map(|(name, doc)| {
        if !are_shown {
            return Field::argument(name, Shape::TEXT, "Accepted, and of no effect.");
        }
        Field::<R>::new(name, Shape::TEXT, doc, |r, _| (&r.standard().project).into())
            .creatable()
            .indexed(Index::PROJECT)
    })
}

#[rustfmt::skip]
fn history<R: Resource>() -> [Field<R>; 4] {
    [
        Field::new("created_at", Shape::Time, "When it was made.",
            |r, _| r.standard().created_at.into()),
        Field::new("updated_at", Shape::Time, "When it last changed.",
            |r, _| r.standard().updated_at.into()),
        Field::new("revision_number", Shape::COUNT, "Rises with each change; see `If-Match`.",
            |r, _| r.standard().revision.into()),
        Field::<R>::new("nucleon:refusal", Shape::TEXT,
            "Why OVN refuses it. Present only while it does.",
            |r, _| r.standard().refusal.as_deref().map_or(Cell::Absent, Into::into))
            .for_administrators(),
    ]
}

/// The statuses of a resource that is always up.
pub const STATUSES: &[&str] = &["ACTIVE", "ERROR"];

/// A resource's status: `ERROR` while OVN refuses its rows, and otherwise `usual`.
pub fn status<'a>(resource: &impl Resource, usual: &'a str) -> Cell<'a> {
    if resource.standard().refusal.is_some() { "ERROR" } else { usual }.into()
}

/// The shape of a route: `{"destination": …, "nexthop": …}`.
pub fn route() -> Shape {
    Shape::Record(route_members()).named("Route")
}

pub fn route_members() -> Vec<Member> {
    vec![Member::required("destination", Shape::Prefix), Member::required("nexthop", Shape::Ip)]
}

/// The shape of a fixed IP: an address, or a subnet to allocate an address from.
pub fn fixed_ip() -> Shape {
    let address = Member::optional("ip_address", Shape::Ip);
    Shape::OpenRecord(vec![Member::optional("subnet_id", Shape::Id), address]).named("FixedIp")
}

pub fn description<R: Resource>(shape: Shape) -> Field<R> {
    Field::<R>::new("description", shape, "Any text.", |r, _| (&r.standard().description).into())
        .writable()
        .store(|r, text: Option<_>| r.standard_mut().description = text.unwrap_or_default())
}

fn changed_since<R: Resource>(values: &[&str]) -> Result<Criterion<R>> {
    let since = values.first().and_then(|text| text.parse::<Time>().ok());
    let since =
        since.ok_or_else(|| Error::invalid("changed_since must be YYYY-MM-DDTHH:MM:SSZ"))?;
    Ok(Criterion::new(move |resource: &R, _| resource.standard().updated_at >= since))
}
