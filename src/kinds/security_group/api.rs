//! The access policy and the rules for creating, updating and deleting a security group.

use std::sync::LazyLock;

use super::SecurityGroup;
use crate::kinds::rbac_policy::sharing;
use crate::kinds::{SecurityGroupRule, default_security_group_rule, default_statefulness};
use crate::model::{Fork, Key};
use crate::policy::{Action, DefaultRule, Guard, OfProject, Policy, rules};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Location, Neighbours, Operation,
    Preparation, Reply, Resource, Result, Shape, View, check_unused, delete_unused, quota,
    standard,
};
use crate::types::Id;

type F = Field<SecurityGroup>;

const DEFAULT_NAME: &str = "default";
const CREATE_DEFAULT: &str = "create_default_security_group";

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<SecurityGroup>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text but `default`, which each project has once.",
        |group, _| (&group.name).into())
        .writable().indexed(SecurityGroup::BY_NAME)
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
    Collection::<SecurityGroup>::whole().operations()
}

const POLICY: &Policy =
    &Policy::new("security_group", RULES).guarding(&[Guard::on("tags").unless("[]")]);

const RULES: &[DefaultRule] = rules! {
    "shared_security_group": ["field:security_groups:shared=True"];
    "get_security_group": [ADMIN, READER, "rule:shared_security_group"] was [ANYONE];
    "create_security_group" | "update_security_group" | "delete_security_group":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_default_security_group": [ADMIN, SERVICE, "rule:owner"];
    "get_security_group:tags": [ADMIN, READER, "rule:shared_security_group"];
    "create_security_group:tags" | "update_security_group:tags" | "delete_security_group:tags":
        [ADMIN, MEMBER];
};

impl Resource for SecurityGroup {
    const POLICY: &Policy = POLICY;
    const CAN_BE_PUBLIC: bool = true;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    /// Creates a project's default group before a list, because clients find that group by listing.
    const BEFORE_LIST: Option<Preparation> = Some(Preparation {
        is_needed: |view| {
            listed_project(view).is_some_and(|project| view.model.default_group(project).is_none())
        },
        run: |fork, call| {
            let project = listed_project(call.view(fork)).map(str::to_owned);
            if let Some(project) = project {
                ensure_default(fork, call, &project);
            }
            Ok(Reply::new())
        },
    });

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn is_public(&self, view: View<'_>) -> bool {
        sharing::is_shared(self, view)
    }

    fn visible_in_other_projects(view: View<'_>) -> Vec<Location<Self>> {
        sharing::shared_with_caller(view)
    }

    fn create(mut self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let by_default = default_statefulness::is_stateful(fork, &self.standard.project);
        self.stateful = input.get("stateful")?.unwrap_or(by_default);
        check_name(&self)?;
        ensure_default(fork, call, &self.standard.project);
        default_security_group_rule::add_rules(fork, &self);
        quota::check(fork, &call.config, SecurityGroupRule::KIND, &self.standard.project)?;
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

    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        delete_unused(fork, self)?;
        if self.is_default && !call.caller.is_admin() {
            let message = "Only an administrator can remove the default security group.";
            return Err(Error::conflict("SecurityGroupCannotRemoveDefault", message));
        }
        Ok(())
    }

    fn in_use(&self, port: Key) -> Error {
        let message = format!("Security Group {} in use, by port {}.", self.id, port.uuid);
        Error::conflict("SecurityGroupInUse", message)
    }
}

/// Returns the project's default group, creating it if necessary. A site's rules can turn that off.
/// Then, as in Neutron, there is no default group, and a new port is in no group.
pub fn ensure_default(fork: &mut Fork, call: &Call, project: &str) -> Option<Id<SecurityGroup>> {
    if !call.caller.allows(CREATE_DEFAULT, &OfProject(project)) {
        return None;
    }
    if let Some(id) = fork.default_group(project) {
        return Some(id);
    }
    let name = call.config.dialect.default_group_name.into();
    let stateful = default_statefulness::is_stateful(fork, project);
    let mut group = SecurityGroup { name, stateful, is_default: true, ..fork.draft(project) };
    group.standard.description = "Default security group".into();
    let id = group.id;
    default_security_group_rule::add_rules(fork, &group);
    fork.put(group);
    Some(id)
}

/// The project whose groups a list is about, if the caller can see them and may create the
/// default group.
fn listed_project(view: View<'_>) -> Option<&str> {
    view.listed_project(&["get_security_group", CREATE_DEFAULT])
}

fn check_name(group: &SecurityGroup) -> Result<()> {
    if group.name.eq_ignore_ascii_case(DEFAULT_NAME) {
        let message = "Default security group already exists.";
        return Err(Error::conflict("SecurityGroupDefaultAlreadyExists", message));
    }
    Ok(())
}
