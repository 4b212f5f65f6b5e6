//! Address groups: prefixes that security group rules name as one.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ipnet::IpNet;

use super::common::standard::{self, Has};
use super::common::{
    Call, Cell, Collection, Error, Field, Fields, Input, Method, Operation, Reply, Resource,
    Result, Shape, View, Writer, present,
};
use super::sharing;
use crate::model::{AddressGroup, Facet, Fork, Kind};
use crate::policy::{Action, Ownership};

/// Each host keeps a flow for each address, in each rule that names the group.
const MAX_ADDRESSES: usize = 65_536;

type F = Field<AddressGroup>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<AddressGroup>> = LazyLock::new(|| standard::with(Has::all() - Has::TAGS, [
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |group, _| (&group.name).into())
        .writable().indexed(Facet::Name)
        .store(|group, name| group.name = name),
    F::new("addresses", Shape::Prefix.set().up_to(MAX_ADDRESSES).or_null(), "Its prefixes, of either family, without host bits.",
        |group, _| Cell::nested(&group.addresses))
        .creatable()
        .store(|group, given: Option<_>| group.addresses = normalised(given.unwrap_or_default())),
]));

fn request() -> Shape {
    Shape::Prefix.list().up_to(MAX_ADDRESSES).openly_under("addresses")
}

pub fn operations() -> Vec<Operation> {
    let change = |verb, summary, handler: Writer| {
        let path = format!("/address-groups/{{id}}/{verb}_addresses");
        Operation::write(Method::Put, &path, summary, handler)
            .takes(request())
            .gives(200, FIELDS.shape(Action::Read).under("address_group"))
            .governed_by(Kind::AddressGroup.name())
    };
    let mut operations = Collection::<AddressGroup>::whole().operations();
    operations.push(change("add", "Add prefixes to an address group", add));
    operations.push(change("remove", "Take prefixes from an address group", remove));
    operations
}

impl Resource for AddressGroup {
    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn ownership<'a>(&'a self, view: View<'a>) -> Ownership<'a> {
        sharing::ownership(self, view)
    }

    fn delete(&self, fork: &mut Fork, _: &Call) -> Result<()> {
        let rules = fork.security_group_rules.with(Facet::AddressGroup, self.id).count();
        let defaults = fork.default_security_group_rules.with(Facet::AddressGroup, self.id).count();
        if rules + defaults > 0 {
            let message = format!("Address group {} is in use by security group rules.", self.id);
            return Err(Error::conflict("AddressGroupInUse", message));
        }
        sharing::remove(fork, self);
        Ok(())
    }
}

fn normalised(prefixes: Vec<IpNet>) -> BTreeSet<IpNet> {
    prefixes.iter().map(IpNet::trunc).collect()
}

fn read(view: View<'_>) -> Result<(AddressGroup, BTreeSet<IpNet>)> {
    let group = view.target::<AddressGroup>(Action::Update)?.clone();
    let given = Input::read(&request(), None, &view.call.body)?.get("addresses")?;
    Ok((group, normalised(given.unwrap_or_default())))
}

fn add(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (group, given) = read(call.view(fork))?;
    if let Some(known) = given.intersection(&group.addresses).next() {
        let message = format!("Address group {} already has {known}.", group.id);
        return Err(Error::unfit("AddressesAlreadyExist", message));
    }
    if group.addresses.len() + given.len() > MAX_ADDRESSES {
        return Err(Error::invalid(format!("a group can have {MAX_ADDRESSES} addresses at most")));
    }
    fork.edit(group.id, |group| group.addresses.extend(given));
    present(fork, call, group.id)
}

fn remove(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (group, given) = read(call.view(fork))?;
    if let Some(unknown) = given.difference(&group.addresses).next() {
        let message = format!("Address group {} does not have {unknown}.", group.id);
        return Err(Error::missing("AddressesNotFound", message));
    }
    fork.edit(group.id, |group| group.addresses.retain(|address| !given.contains(address)));
    present(fork, call, group.id)
}
