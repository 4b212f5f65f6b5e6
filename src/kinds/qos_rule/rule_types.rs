//! `/qos/rule-types`: which rules OVN can enforce, and with what values.

use serde_json::{Value, json};

use super::{DSCP_MARKS, QosRuleType};
use crate::policy::{DefaultRule, OfProject, Policy, rules};
use crate::rest::{
    Error, Member, Operation, Reply, Result, Shape, View, derived_list, governed_by, reply,
};
use crate::types::Word;

const ENVELOPE: &str = "rule_type";

const POLICY: &Policy = &Policy::new("rule_type", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_rule_type": [ANY_READER] was [ANYONE];
};

pub fn operations() -> Vec<Operation> {
    let name = Member::required("type", Shape::Choice(QosRuleType::WORDS));
    let filters = vec![
        Member::optional("all_rules", Shape::Bool).doc("Also those that OVN cannot enforce."),
        Member::optional("all_supported", Shape::Bool).doc("Of no effect: OVN is the one driver."),
    ];
    let details = vec![name.clone(), Member::required("drivers", Shape::Object.list())];
    let operations = vec![
        Operation::read("/qos/rule-types", "List the types of rule that can be enforced", list)
            .query(filters)
            .gives(200, Shape::Record(vec![name]).list().under("rule_types")),
        Operation::read("/qos/rule-types/{type}", "Show the values that one type takes", show)
            .gives(200, Shape::Record(details).under(ENVELOPE)),
    ];
    governed_by(POLICY, operations)
}

fn list(view: View<'_>) -> Result<Reply> {
    let all = Shape::Bool.parse_all("all_rules", &view.call.values("all_rules"))?;
    let types = QosRuleType::ALL.into_iter();
    let types = types.filter(|it| it.is_supported() || all.contains(&true.into()));
    derived_list::answer(view, POLICY, types.map(|rule_type| json!({"type": rule_type})))
}

fn show(view: View<'_>) -> Result<Reply> {
    if !view.call.caller.is_admin() {
        return Err(Error::new(403, "NotAuthorized", "Only an administrator may see drivers."));
    }
    view.require("get_rule_type", &OfProject(&view.call.caller.project))?;
    let rule_type = QosRuleType::from_word(view.call.parameter(0))
        .map_err(|problem| Error::typed_not_found("HTTPNotFound", problem))?;
    let parameter = |name: &str, kind: &str, values: Value| {
        json!({
            "parameter_name": name, "parameter_type": kind, "parameter_values": values,
        })
    };
    let range = |name| parameter(name, "range", json!({"start": 0, "end": i32::MAX}));
    let direction = parameter("direction", "choices", json!(["ingress", "egress"]));
    let parameters = match rule_type {
        QosRuleType::BandwidthLimit => vec![range("max_kbps"), range("max_burst_kbps"), direction],
        QosRuleType::DscpMarking => vec![parameter("dscp_mark", "choices", json!(DSCP_MARKS))],
        _ => vec![range("min_kbps"), direction],
    };
    let driver = json!({"name": "OVNQosDriver", "supported_parameters": parameters});
    let drivers = Vec::from_iter(rule_type.is_supported().then_some(driver));
    reply(json!({ENVELOPE: {"type": rule_type, "drivers": drivers}}))
}
