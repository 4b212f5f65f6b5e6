//! Security groups. Each project has a default one, made when it is first needed.

mod defaults;
mod rule;
mod traffic;

use std::sync::LazyLock;

use super::common::{
    Call, Cell, Collection, Error, Field, Fields, Groundwork, Input, Operation, Reply, Resource,
    Result, Shape, Verb, View, quota, standard,
};
use super::{log, ovirt, sharing};
use crate::config::Config;
use crate::model::{Facet, Fork, Kind, Model, Role, SecurityGroup, SecurityGroupRule};
use crate::policy::{Action, Ownership};
use crate::types::Id;

type F = Field<SecurityGroup>;

const DEFAULT_NAME: &str = "default";

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<SecurityGroup>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text but `default`, which each project has once.",
        |group, _| (&group.name).into())
        .writable().indexed(Facet::Name)
        .store(|group, name| group.name = name),
    F::new("stateful", Shape::Bool, "Whether replies to allowed traffic pass with no rule of their own.",
        |group, _| group.stateful.into())
        .writable()
        .store(|group, stateful| group.stateful = stateful),
    sharing::field("Whether an RBAC policy lets the caller's project use it."),
    F::new("security_group_rules", SecurityGroupRule::fields().shape(Action::Read).list(), "Its rules.",
        |group, view| Cell::resources(view, view.model.rules_of(group.id).collect())),
]));

pub fn operations() -> Vec<Operation> {
    let groups = Collection::<SecurityGroup>::whole().operations();
    let rules = Collection::<SecurityGroupRule>::whole().without(&[Verb::Update]).operations();
    [groups, rules, defaults::operations()].into_iter().flatten().collect()
}

impl Resource for SecurityGroup {
    /// Clients find a new project's default group by listing.
    const BEFORE_LIST: Option<Groundwork> = Some(Groundwork {
        is_due: |view| {
            listed_project(view).is_some_and(|project| view.model.default_group(project).is_none())
        },
        lay: |fork, call| {
            let project = listed_project(call.view(fork)).map(str::to_owned);
            if let Some(project) = project {
                ensure_default(fork, &call.config, &project);
            }
            Ok(Reply::new())
        },
    });

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn ownership<'a>(&'a self, view: View<'a>) -> Ownership<'a> {
        sharing::ownership(self, view)
    }

    fn alias(word: &str, view: View<'_>) -> Option<Id<Self>> {
        let site = view.call.config.ovirt.as_ref().filter(|_| word == ovirt::DEFAULT_GROUP)?;
        view.model.default_group(&site.catalog.tenant_id)
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let by_default = defaults::is_stateful(fork, &self.standard.project);
        self.stateful = input.get("stateful")?.unwrap_or(by_default);
        check_name(&self)?;
        ensure_default(fork, &call.config, &self.standard.project);
        defaults::add_rules(fork, &self);
        quota::check(fork, &call.config, Kind::SecurityGroupRule, &self.standard.project)?;
        fork.put(self);
        Ok(())
    }

    fn update(self, old: &Self, fork: &mut Fork, _: &Call, _: &Input) -> Result<()> {
        if self.name != old.name {
            if old.is_default {
                let message = "The default security group cannot be renamed.";
                return Err(Error::conflict("SecurityGroupCannotUpdateDefault", message));
            }
            check_name(&self)?;
        }
        if self.stateful != old.stateful {
            check_unused(fork, &self)?;
        }
        fork.put(self);
        Ok(())
    }

    /// The rules of other groups that name it go too.
    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        check_unused(fork, self)?;
        if self.is_default && !call.caller.has(Role::Admin) {
            let message = "Only an administrator can remove the default security group.";
            return Err(Error::conflict("SecurityGroupCannotRemoveDefault", message));
        }
        let before = Model::clone(fork);
        let naming_it = before.security_group_rules.with(Facet::RemoteGroup, self.id);
        before.rules_of(self.id).chain(naming_it).try_for_each(|rule| rule.delete(fork, call))?;
        let defaults = before.default_security_group_rules.with(Facet::RemoteGroup, self.id);
        defaults.for_each(|rule| fork.remove(rule.id));
        log::forget(fork, Facet::Group, self.id.uuid());
        sharing::remove(fork, self);
        Ok(())
    }
}

/// The project's default group.
pub fn ensure_default(fork: &mut Fork, config: &Config, project: &str) -> Id<SecurityGroup> {
    if let Some(id) = fork.default_group(project) {
        return id;
    }
    let name = if config.ovirt.is_some() { ovirt::DEFAULT_GROUP } else { DEFAULT_NAME }.into();
    let stateful = defaults::is_stateful(fork, project);
    let mut group = SecurityGroup { name, stateful, is_default: true, ..fork.draft(project) };
    group.standard.description = "Default security group".into();
    let id = group.id;
    defaults::add_rules(fork, &group);
    fork.put(group);
    id
}

/// The project whose groups a list is about, if the caller can see them.
fn listed_project(view: View<'_>) -> Option<&str> {
    let caller = &view.call.caller;
    let named =
        ["project_id", "tenant_id"].iter().find_map(|name| view.call.values(name).first().copied());
    let project = named.unwrap_or(&caller.project);
    let can_see = caller.has(Role::Admin) || project == caller.project && caller.has(Role::Reader);
    (can_see && !project.is_empty() && Shape::TEXT.check(&project.into()).is_ok())
        .then_some(project)
}

fn check_name(group: &SecurityGroup) -> Result<()> {
    if group.name.eq_ignore_ascii_case(DEFAULT_NAME) {
        let message = "Default security group already exists.";
        return Err(Error::conflict("SecurityGroupDefaultAlreadyExists", message));
    }
    Ok(())
}

fn check_unused(model: &Model, group: &SecurityGroup) -> Result<()> {
    match model.ports.with(Facet::Group, group.id).next() {
        Some(port) => Err(Error::conflict(
            "SecurityGroupInUse",
            format!("Security Group {} in use, by port {}.", group.id, port.id),
        )),
        None => Ok(()),
    }
}
