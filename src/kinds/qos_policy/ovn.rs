//! QoS policies in OVN. A policy has no rows of its own. Each port, floating IP and gateway that it
//! applies to has a QoS row on its switch, for each direction that the policy limits or marks.

use std::net::IpAddr;

use uuid::Uuid;

use super::QosPolicy;
use crate::config::Config;
use crate::kinds::network::Switch;
use crate::kinds::qos_rule::QosRuleType::{BandwidthLimit, DscpMarking, MinimumBandwidth};
use crate::kinds::qos_rule::{QosDirection, QosRuleType};
use crate::kinds::{FloatingIp, Port, QosRule, Router, router};
use crate::model::Model;
use crate::ovn::{Rendered, Rows, Table};
use crate::ovsdb::Datum;
use crate::types::Id;

const PORT_PRIORITY: i64 = 2002;
/// The priority of a floating IP's QoS rows. A floating IP's traffic also passes the gateway, and
/// the floating IP's policy must win over the gateway's.
const FLOATING_PRIORITY: i64 = 2003;

/// The traffic that a QoS row matches: all of a switch port's, or only one floating IP's.
struct Target<'a> {
    port: &'a Port,
    switch: Switch,
    /// The key in `external_ids` that names the owner, and the owner's id.
    owner: (&'static str, Uuid),
    /// The floating IP's address, and the port on whose host the address is translated.
    floating: Option<(IpAddr, Option<String>)>,
}

/// The rules of a policy, apart from those that OVN cannot enforce.
struct Rules<'a>(Vec<&'a QosRule>);

impl<'a> Rules<'a> {
    fn of(own: Option<Id<QosPolicy>>, port: &Port, model: &'a Model) -> Self {
        let policy = model.effective_policy(own, port.network_id);
        Self(policy.into_iter().flat_map(|policy| model.qos_rules_of(policy)).collect())
    }

    /// The rule of one type and direction. A rate of zero counts as no rule.
    fn find(&self, rule_type: QosRuleType, direction: QosDirection) -> Option<&'a QosRule> {
        let mut rules =
            self.0.iter().copied().filter(|it| it.value > 0 || rule_type == DscpMarking);
        rules.find(|rule| (rule.rule_type, rule.direction) == (rule_type, direction))
    }

    /// The minimum bandwidth rule, if the port is on a physical network. Only a queue on the host's
    /// physical interface can reserve bandwidth for a port.
    fn guarantee(&self, port: &Port, model: &Model) -> Option<&'a QosRule> {
        self.find(MinimumBandwidth, QosDirection::Egress)
            .filter(|_| model.is_physical(port.network_id))
    }
}

pub fn render_port(rows: &mut Rows, port: &Port, model: &Model, config: &Config) {
    if !port.is_guest() {
        return;
    }
    let mut rules = Rules::of(port.qos_policy, port, model);
    if rules.guarantee(port, model).is_some() {
        // The host's queue enforces the egress limit as well as the guarantee.
        rules.0.retain(|it| (it.rule_type, it.direction) != (BandwidthLimit, QosDirection::Egress));
    }
    add(
        rows,
        &rules,
        &Target {
            port,
            switch: Switch::of_port(port, model, config),
            owner: ("neutron:port_id", port.id.uuid()),
            floating: None,
        },
    );
}

/// Asks the port's host for a queue, if the port has a guarantee.
pub fn set_queue_options(row: &mut Rendered, port: &Port, model: &Model) {
    let rules = Rules::of(port.qos_policy, port, model);
    let Some(minimum) = rules.guarantee(port, model).filter(|_| port.is_guest()) else {
        return;
    };
    let limit = rules.find(BandwidthLimit, QosDirection::Egress);
    let (maximum, burst) = limit.map_or((0, 0), |limit| (limit.value, limit.burst));
    let rates = [("qos_min_rate", minimum.value), ("qos_max_rate", maximum), ("qos_burst", burst)];
    for (key, kilobits) in rates.into_iter().filter(|(_, kilobits)| *kilobits > 0) {
        row.key("options", key, (u64::from(kilobits) * 1000).to_string());
    }
}

pub fn render_gateway(rows: &mut Rows, router: &Router, port: &Port, model: &Model) {
    let target = Target {
        port,
        switch: Switch::Network(port.network_id),
        owner: ("neutron:router_id", router.id.uuid()),
        floating: None,
    };
    add(rows, &Rules::of(router.qos_policy(), port, model), &target);
}

pub fn render_floating(
    rows: &mut Rows,
    floating: &FloatingIp,
    gateway: &Port,
    model: &Model,
    config: &Config,
) {
    let Some(address) = floating.address else { return };
    let is_pinned =
        floating.router().and_then(|id| model.get(id)).is_some_and(|it| model.is_pinned(it));
    let host = match floating.association {
        _ if is_pinned => None,
        Some(to) if config.routers.distributed_floating_ips && !to.is_indirect => {
            Some(to.port.to_string())
        }
        _ => Some(format!("cr-{}", router::ovn::port_name(gateway))),
    };
    let owner = ("neutron:fip_id", floating.id.uuid());
    let target = Target {
        port: gateway,
        switch: Switch::Network(gateway.network_id),
        owner,
        floating: Some((address, host)),
    };
    add(rows, &Rules::of(floating.qos_policy, gateway, model), &target);
}

fn add(rows: &mut Rows, rules: &Rules<'_>, Target { port, switch, owner, floating }: &Target<'_>) {
    for (direction, pipeline, side, end) in [
        (QosDirection::Egress, "from-lport", "inport", "src"),
        (QosDirection::Ingress, "to-lport", "outport", "dst"),
    ] {
        let (limit, mark) =
            (rules.find(BandwidthLimit, direction), rules.find(DscpMarking, direction));
        if limit.or(mark).is_none() {
            continue;
        }
        let mut conditions = vec![format!("{side} == \"{}\"", port.id)];
        if let Some((address, host)) = floating {
            conditions.push(format!("ip4.{end} == {address}"));
            conditions.extend(host.iter().map(|port| format!("is_chassis_resident({port:?})")));
        }
        let rates = limit.into_iter().flat_map(|it| [("rate", it.value), ("burst", it.burst)]);
        rows.add(Table::Qos, port.id.derive(&format!("qos {} {pipeline}", owner.1)))
            .under(Table::Switch, switch.row(), "qos_rules")
            .set("priority", if floating.is_some() { FLOATING_PRIORITY } else { PORT_PRIORITY })
            .set("direction", pipeline)
            .set("match", conditions.join(" && "))
            .set("bandwidth", Datum::map(rates.filter(|(_, kilobits)| *kilobits > 0)))
            .set("action", Datum::map(mark.map(|mark| ("dscp", mark.value))))
            .id(owner.0, owner.1.to_string());
    }
}
