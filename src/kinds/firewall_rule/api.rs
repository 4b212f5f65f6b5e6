//! The attributes of a firewall rule, its access policy, and the rules for writing one.

use std::sync::LazyLock;

use super::FirewallRule;
use crate::kinds::FirewallPolicy;
use crate::kinds::firewall_group::{self, defaults};
use crate::model::{Fork, Key};
use crate::policy::{DefaultRule, Guard, Policy, rules};
use crate::rest::{
    Call, Cell, Collection, Error, Field, Fields, Input, Location, Neighbours, Operation,
    Preparation, Resource, Result, Shape, View, needing, standard,
};
use crate::types::firewall::{FirewallAction, FirewallProtocol};
use crate::types::{PortRange, Word};

type F = Field<FirewallRule>;

#[rustfmt::skip]
static FIELDS: LazyLock<Fields<FirewallRule>> = LazyLock::new(|| standard::fields([
    F::new("name", Shape::TEXT, "Any text. It need not be unique.",
        |rule, _| (&rule.name).into())
        .writable().indexed(FirewallRule::BY_NAME)
        .store(|rule, name| rule.name = name),
    F::new("shared", Shape::Bool, "Whether every project may see and use it.",
        |rule, _| rule.shared.into())
        .writable().default(false)
        .store(|rule, shared| rule.shared = shared),
    F::new("enabled", Shape::Bool, "A disabled rule keeps its place, and does nothing.",
        |rule, _| rule.enabled.into())
        .writable().default(true)
        .store(|rule, enabled| rule.enabled = enabled),
    F::new("action", Shape::Keyword, "`allow`, `deny`, or `reject`, which tells the sender.",
        |rule, _| rule.action.into())
        .writable().default("deny").one_of(FirewallAction::WORDS)
        .store(|rule, action| rule.action = action),
    F::new("ip_version", Shape::IP_VERSION, "4 or 6.",
        |rule, _| rule.traffic.family.into())
        .writable().default(4)
        .store(|rule, family| rule.traffic.family = family),
    F::new("protocol", Shape::Choice(FirewallProtocol::WORDS).or_null(), "Null is any.",
        |rule, _| rule.traffic.protocol.into())
        .writable()
        .store(|rule, protocol| rule.traffic.protocol = protocol),
    F::new("source_ip_address", addresses(), "An address or a prefix. Null is any.",
        |rule, _| rule.traffic.source.addresses.map(|it| it.to_string()).into())
        .writable()
        .store(|rule, addresses| rule.traffic.source.addresses = addresses),
    F::new("destination_ip_address", addresses(), "An address or a prefix. Null is any.",
        |rule, _| rule.traffic.destination.addresses.map(|it| it.to_string()).into())
        .writable()
        .store(|rule, addresses| rule.traffic.destination.addresses = addresses),
    F::new("source_port", Shape::Keyword.or_null(), "A TCP or UDP port, or `FIRST:LAST`. Null is any.",
        |rule, _| rule.traffic.source.ports.map(show_ports).into())
        .writable(),
    F::new("destination_port", Shape::Keyword.or_null(), "A TCP or UDP port, or `FIRST:LAST`. Null is any.",
        |rule, _| rule.traffic.destination.ports.map(show_ports).into())
        .writable(),
    F::new("firewall_policy_id", Shape::Id.list().or_null(), "The policies that have the rule, or null.",
        policies),
]));

fn addresses() -> Shape {
    Shape::Either(vec![Shape::Ip, Shape::Prefix]).or_null()
}

fn show_ports(range: PortRange) -> String {
    range.single().map_or_else(|| range.to_string(), |port| port.to_string())
}

fn policies<'a>(rule: &'a FirewallRule, view: View<'a>) -> Cell<'a> {
    let seen = view.model.with(FirewallPolicy::BY_RULE, rule.id).filter(|it| view.can_see(*it));
    Cell::nested(Some(Vec::from_iter(seen.map(|policy| policy.id))).filter(|ids| !ids.is_empty()))
}

const POLICY: &Policy = &Policy::new("firewall_rule", RULES)
    .guarding(&[Guard::on("shared").unless("false"), Guard::on("tags").unless("[]")]);

const RULES: &[DefaultRule] = rules! {
    "shared_firewall_rules": ["field:firewall_rules:shared=True"];
    "get_firewall_rule" | "get_firewall_rule:tags":
        [ADMIN, READER, "rule:shared_firewall_rules"]
        was [ADMIN_OR_OWNER, "rule:shared_firewall_rules"];
    "create_firewall_rule": [ADMIN, MEMBER] was [ANYONE];
    "update_firewall_rule" | "delete_firewall_rule":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_firewall_rule:tags" | "update_firewall_rule:tags" | "delete_firewall_rule:tags":
        [ADMIN, MEMBER] was [ADMIN_OR_OWNER];
    "create_firewall_rule:shared" | "update_firewall_rule:shared" | "delete_firewall_rule:shared":
        [ADMIN];
};

pub fn operations() -> Vec<Operation> {
    let collection = Collection::<FirewallRule>::whole().at("/fwaas/firewall_rules");
    needing(firewall_group::PREREQUISITES, collection.operations())
}

impl Resource for FirewallRule {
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

    fn create(mut self, fork: &mut Fork, _: &Call, input: &Input) -> Result<()> {
        self.complete(input)?;
        fork.put(self);
        Ok(())
    }

    fn update(mut self, _: &Self, fork: &mut Fork, _: &Call, input: &Input) -> Result<()> {
        self.complete(input)?;
        let policies = Vec::from_iter(fork.with(FirewallPolicy::BY_RULE, self.id).map(|it| it.id));
        policies.into_iter().for_each(|id| fork.edit(id, |policy| policy.audited = false));
        fork.put(self);
        Ok(())
    }

    /// The policy may be another project's, so the message does not name it.
    fn in_use(&self, _: Key) -> Error {
        Error::conflict("FirewallRuleInUse", format!("A policy has firewall rule {}.", self.id))
    }
}

impl FirewallRule {
    /// Takes the ports from `input`, and checks that the rule's parts fit together.
    fn complete(&mut self, input: &Input) -> Result<()> {
        let traffic = &mut self.traffic;
        let ends =
            [("source_port", &mut traffic.source), ("destination_port", &mut traffic.destination)];
        for (name, end) in ends.into_iter().filter(|(name, _)| input.has(name)) {
            let given = input.given::<String>(name)?.map(|text| text.parse());
            end.ports = given.transpose().map_err(|reason| Error::attribute(name, reason))?;
        }
        let (kind, message) = match traffic.protocol {
            None if traffic.has_ports() => (
                "FirewallRuleWithPortWithoutProtocolInvalid",
                "A rule with ports needs a protocol.",
            ),
            Some(protocol) if traffic.has_ports() && !protocol.takes_ports() => {
                ("FirewallRuleInvalidICMPParameter", "Only a rule for TCP or UDP can have ports.")
            }
            _ if traffic.has_address_of_other_family() => {
                ("FirewallIpAddressConflict", "An address is not of the rule's ip_version.")
            }
            _ => return Ok(()),
        };
        Err(Error::typed_bad_request(kind, message))
    }
}
