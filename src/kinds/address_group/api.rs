//! The access policy and the rules for creating, updating and deleting an address group.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ipnet::IpNet;

use super::AddressGroup;
use crate::kinds::rbac_policy::sharing;
use crate::model::{Fork, Key, Model};
use crate::policy::{Action, DefaultRule, Policy, rules};
use crate::rest::standard::{self, StandardFields};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Location, Method, Neighbours, Operation,
    Reply, Resource, Result, Shape, View, Writer, present, quota,
};

/// The most addresses in one group. Each host keeps a flow for each address, in each rule that
/// names the group.
const MAX_ADDRESSES: usize = 65_536;
pub const PREFIX_QUOTA: &str = "address_group_prefix";

type F = Field<AddressGroup>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<AddressGroup>> = LazyLock::new(|| standard::with(StandardFields::all() - StandardFields::TAGS, [
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |group, _| (&group.name).into())
        .writable().indexed(AddressGroup::BY_NAME)
        .store(|group, name| group.name = name),
    F::new("addresses", Shape::Prefix.set().up_to(MAX_ADDRESSES).or_null(), "Its prefixes, of either family, without host bits.",
        |group, _| Cell::nested(&group.addresses))
        .creatable()
        .store(|group, given: Option<_>| group.addresses = normalised(given.unwrap_or_default())),
]));

fn request() -> Shape {
    Shape::Prefix.list().up_to(MAX_ADDRESSES).under_open("addresses")
}

pub fn operations() -> Vec<Operation> {
    let change = |verb, summary, handler: Writer| {
        let path = format!("/address-groups/{{id}}/{verb}_addresses");
        Operation::write(Method::Put, &path, summary, handler)
            .takes(request())
            .gives(200, FIELDS.shape(Action::Read).under("address_group"))
            .governed_by(AddressGroup::POLICY)
    };
    let mut operations = Collection::<AddressGroup>::whole().operations();
    operations.push(change("add", "Add prefixes to an address group", add));
    operations.push(change("remove", "Take prefixes from an address group", remove));
    operations
}

const POLICY: &Policy = &Policy::new("address_group", RULES);

const RULES: &[DefaultRule] = rules! {
    "shared_address_groups": ["field:address_groups:shared=True"];
    "get_address_group":
        [ADMIN, READER, "rule:shared_address_groups"]
        was [ADMIN_OR_OWNER, "rule:shared_address_groups"];
    "create_address_group": [ADMIN, MEMBER] was [ANYONE];
    "update_address_group" | "delete_address_group" | "add_addresses" | "remove_addresses":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
};

impl Resource for AddressGroup {
    const POLICY: &Policy = POLICY;
    const CAN_BE_PUBLIC: bool = true;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn is_public(&self, view: View<'_>) -> bool {
        sharing::is_shared(self, view)
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        sharing::shared_with_caller(view)
    }

    fn create(self, fork: &mut Fork, call: &Call, _: &Input) -> Result<()> {
        check_quota(&self.standard.project, self.addresses.len(), fork, call)?;
        fork.put(self);
        Ok(())
    }

    /// The rule may be another project's, so the message does not name it.
    fn in_use(&self, _: Key) -> Error {
        let message = format!("Address group {} is in use by security group rules.", self.id);
        Error::conflict("AddressGroupInUse", message)
    }
}

/// How many prefixes a project's groups have together.
pub fn count_prefixes(model: &Model, project: &str) -> usize {
    model.of_project(project).map(|group: &AddressGroup| group.addresses.len()).sum()
}

fn check_quota(project: &str, added: usize, model: &Model, call: &Call) -> Result<()> {
    let count = count_prefixes(model, project) + added;
    quota::check_count(model, &call.config, project, PREFIX_QUOTA, count)
}

fn normalised(prefixes: Vec<IpNet>) -> BTreeSet<IpNet> {
    prefixes.iter().map(IpNet::trunc).collect()
}

fn read(view: View<'_>, rule: &str) -> Result<(AddressGroup, BTreeSet<IpNet>)> {
    let group = view.act_on::<AddressGroup>(rule)?.clone();
    let given = Input::read(&request(), None, &view.call.body)?.get("addresses")?;
    Ok((group, normalised(given.unwrap_or_default())))
}

fn add(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (group, given) = read(call.view(fork), "add_addresses")?;
    if let Some(known) = given.intersection(&group.addresses).next() {
        let message = format!("Address group {} already has {known}.", group.id);
        return Err(Error::typed_bad_request("AddressesAlreadyExist", message));
    }
    if group.addresses.len() + given.len() > MAX_ADDRESSES {
        return Err(Error::invalid(format!("a group can have {MAX_ADDRESSES} addresses at most")));
    }
    check_quota(&group.standard.project, given.len(), fork, call)?;
    fork.edit(group.id, |group| group.addresses.extend(given));
    present(fork, call, group.id)
}

fn remove(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (group, given) = read(call.view(fork), "remove_addresses")?;
    if let Some(unknown) = given.difference(&group.addresses).next() {
        let message = format!("Address group {} does not have {unknown}.", group.id);
        return Err(Error::typed_not_found("AddressesNotFound", message));
    }
    fork.edit(group.id, |group| group.addresses.retain(|address| !given.contains(address)));
    present(fork, call, group.id)
}
