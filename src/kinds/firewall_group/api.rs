//! The attributes of a firewall group, its access policy, and the rules for writing one.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::{FirewallGroup, defaults};
use crate::kinds::{FirewallPolicy, Port};
use crate::model::{Fork, Key};
use crate::policy::{DefaultRule, Guard, Policy, rules};
use crate::rest::{
    Call, Cell, Collection, Criterion, Error, Field, Fields, Filter, Input, Location, Neighbours,
    Operation, Preparation, Resource, Result, Shape, View, delete_unused, needing, standard,
};
use crate::types::Id;

type F = Field<FirewallGroup>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<FirewallGroup>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |group, _| (&group.name).into())
        .writable().indexed(FirewallGroup::BY_NAME)
        .store(|group, name| group.name = name),
    F::new("shared", Shape::Bool, "Whether every project may see and use it.",
        |group, _| group.shared.into())
        .writable().default(false)
        .store(|group, shared| group.shared = shared),
    F::new("admin_state_up", Shape::Bool, "Stored, and of no effect, as in Neutron on OVN.",
        |group, _| group.admin_state_up.into())
        .writable().default(true)
        .store(|group, is_up| group.admin_state_up = is_up),
    F::new("status", Shape::Choice(&["ACTIVE", "INACTIVE", "ERROR"]), "`INACTIVE` while it has no port.",
        |group, view| standard::status(group, group.status(view.model))),
    F::new("ingress_firewall_policy_id", Shape::Id.or_null(), "What may enter its ports' networks. With null, nothing may.",
        |group, _| group.ingress.into())
        .writable().refers_to::<FirewallPolicy>()
        .store(|group, policy| group.ingress = policy),
    F::new("egress_firewall_policy_id", Shape::Id.or_null(), "What may leave its ports' networks. With null, nothing may.",
        |group, _| group.egress.into())
        .writable().refers_to::<FirewallPolicy>()
        .store(|group, policy| group.egress = policy),
    F::new("ports", Shape::Id.set().or_null(), "The routers' interfaces that it guards. A port has at most one group.",
        |group, view| Cell::nested(Vec::from_iter(group.ports(view.model).map(|port| port.id))))
        .writable(),
]).filters([Filter { name: "ports", doc: "Has this port.", read: has_port }]));

fn has_port(texts: &[&str]) -> Result<Criterion<FirewallGroup>> {
    let ids = Shape::Id.parse_all("ports", texts)?;
    Ok(Criterion::new(move |group: &FirewallGroup, view| {
        group.ports(view.model).any(|port| ids.contains(&port.id.into()))
    }))
}

const POLICY: &Policy = &Policy::new("firewall_group", RULES)
    .guarding(&[Guard::on("shared").unless("false"), Guard::on("tags").unless("[]")]);

const RULES: &[DefaultRule] = rules! {
    "shared_firewall_groups": ["field:firewall_groups:shared=True"];
    "get_firewall_group" | "get_firewall_group:tags":
        [ADMIN, READER, "rule:shared_firewall_groups"]
        was [ADMIN_OR_OWNER, "rule:shared_firewall_groups"];
    "create_firewall_group": [ADMIN, MEMBER] was [ANYONE];
    "update_firewall_group" | "delete_firewall_group":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_firewall_group:tags" | "update_firewall_group:tags" | "delete_firewall_group:tags":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_firewall_group:shared" | "update_firewall_group:shared" | "delete_firewall_group:shared":
        [ADMIN];
};

pub fn operations() -> Vec<Operation> {
    let collection = Collection::<FirewallGroup>::whole().at("/fwaas/firewall_groups");
    needing(super::PREREQUISITES, collection.operations())
}

impl Resource for FirewallGroup {
    const POLICY: &Policy = POLICY;
    const CAN_BE_PUBLIC: bool = true;
    const NEIGHBOURS: Option<Neighbours<Self>> = None;
    const FIRST_REVISION: u32 = 0;
    const BEFORE_LIST: Option<Preparation> = Some(defaults::BEFORE_LIST);

    fn fields() -> &'static Fields<Self> {
        &FIELDS
    }

    fn is_public(&self, _: View<'_>) -> bool {
        self.shared
    }

    fn visible_in_other_projects(_: View<'_>) -> Vec<Location<Self>> {
        vec![Location::Under(Self::BY_SHARED, true.into())]
    }

    fn create(self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        defaults::check_name(&self.name, &[Self::DEFAULT_NAME])?;
        defaults::ensure(fork, &call.config, &self.standard.project);
        self.save(fork, call, input)
    }

    fn update(self, old: &Self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        const FOR_ADMINISTRATORS: [&str; 4] = [
            "description",
            "admin_state_up",
            "ingress_firewall_policy_id",
            "egress_firewall_policy_id",
        ];
        if input.has("name") {
            defaults::check_name(&self.name, &[Self::DEFAULT_NAME])?;
        }
        let is_forbidden =
            !call.caller.is_admin() && FOR_ADMINISTRATORS.iter().any(|it| input.has(it));
        if old.is_default() && (input.has("name") || is_forbidden) {
            return Err(defaults::unchangeable(self.id));
        }
        self.save(fork, call, input)
    }

    /// A default group takes its policies along, unless another group uses them.
    fn delete(&self, fork: &mut Fork, call: &Call) -> Result<()> {
        delete_unused(fork, self)?;
        if !self.is_default() {
            return Ok(());
        }
        if !call.caller.is_admin() {
            let message = "Only an administrator can delete a default firewall group.";
            return Err(Error::conflict("FirewallGroupCannotRemoveDefault", message));
        }
        for id in self.ingress.into_iter().chain(self.egress) {
            let is_default =
                fork.get(id).is_some_and(|it| defaults::POLICY_NAMES.contains(&it.name.as_str()));
            if is_default && fork.users(Key::of(id)).next().is_none() {
                fork.delete(id);
            }
        }
        Ok(())
    }

    fn in_use(&self, _: Key) -> Error {
        Error::conflict(
            "FirewallGroupInUse",
            format!("Firewall group {} still has ports.", self.id),
        )
    }
}

impl FirewallGroup {
    fn save(self, fork: &mut Fork, call: &Call, input: &Input) -> Result<()> {
        let given = [
            ("ingress_firewall_policy_id", self.ingress),
            ("egress_firewall_policy_id", self.egress),
        ];
        for policy in
            given.into_iter().filter(|it| input.has(it.0)).filter_map(|it| fork.get(it.1?))
        {
            if !policy.shared && policy.standard.project != self.standard.project {
                let message = format!(
                    "Firewall policy {} is another project's, and is not shared.",
                    policy.id
                );
                return Err(Error::typed_not_found("FirewallPolicyConflict", message));
            }
        }
        let old = BTreeSet::from_iter(self.ports(fork).map(|port| port.id));
        let given = input.get::<Option<BTreeSet<Id<Port>>>>("ports")?;
        let new = given.map_or_else(|| old.clone(), Option::unwrap_or_default);
        let id = self.id;
        fork.put(self);
        for &port in new.difference(&old) {
            check_port(call.view(fork).get(port)?)?;
            fork.edit(port, |port| port.firewall_group = Some(id));
        }
        old.difference(&new).for_each(|&port| fork.edit(port, |port| port.firewall_group = None));
        Ok(())
    }
}

fn check_port(port: &Port) -> Result<()> {
    let (kind, problem) = match () {
        () if port.device_owner.starts_with("compute:") => {
            ("FirewallGroupPortNotSupported", "is a server's, which security groups guard")
        }
        () if !port.is_interface() => ("FirewallGroupPortInvalid", "is not a router's interface"),
        () if port.firewall_group.is_some() => {
            ("FirewallGroupPortInUse", "has another firewall group")
        }
        () => return Ok(()),
    };
    Err(Error::conflict(kind, format!("Port {} {problem}.", port.id)))
}
