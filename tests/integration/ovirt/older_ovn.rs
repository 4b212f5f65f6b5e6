//! The versions of OVN that oVirt ships. Each schema is the installed one, without those later
//! additions that nucleon knows of.

use serde_json::json;

use super::*;

const SINCE_22_09: &[&str] =
    &["DNS.options", "Logical_Switch_Port.mirror_rules", "Mirror", "Mirror_Rule"];

fn make_22_09(lab: &Lab) {
    lab.remove_from_schema("nb", SINCE_22_09);
}

/// The installed northd cannot work on this schema, so it first settles the dynamic addresses.
fn make_21_12(lab: &Lab) {
    lab.nbctl("--wait=sb sync");
    lab.run("stop northd");
    lab.remove_from_schema("nb", &[SINCE_22_09, &["NAT.gateway_port", "ACL.options"]].concat());
    lab.remove_from_schema("sb", &["Port_Binding.additional_chassis", "MAC_Binding.timestamp"]);
}

#[test]
fn an_estate_is_adopted_and_the_engines_requests_pass() {
    for make_older in [make_22_09, make_21_12] {
        let mut lab = estate(&[]);
        make_older(&lab);
        start(&mut lab);
        adoption::assert_whole(&lab);
        assert_eq!(lab.operate("sync check").0, 0);
        assert!(!lab.server().log().contains("has no column"));

        let lab = estate(&[]);
        make_older(&lab);
        engine::replay(&lab);
    }
}

#[test]
fn what_needs_a_newer_ovn_is_not_advertised_and_is_refused_by_name() {
    let mut lab = estate(&[]);
    make_21_12(&lab);
    start(&mut lab);
    for alias in ["logging", "external-gateway-multihoming"] {
        lab.get(&format!("extensions/{alias}")).expect(404);
    }
    let log = json!({"log": {"resource_type": "security_group"}});
    assert!(lab.post("log/logs", log.clone()).refused(400, "BadRequest").contains("OVN 22.03"));
    let batch =
        json!({"batch": {"requests": [{"method": "POST", "path": "log/logs", "body": log}]}});
    assert!(lab.post("batch", batch).refused(400, "BadRequest").contains("OVN 22.03"));
    lab.get("log/logs").expect(200);
    let path = format!("routers/{}/add_external_gateways", id(&named("router", "edge")));
    let refusal = lab.put(&path, json!({"router": {}})).refused(400, "BadRequest");
    assert!(refusal.contains("several gateways on one router need OVN 22.06"), "{refusal}");
    assert!(lab.operate("doctor").1.contains("minimum bandwidths need OVN 22.06"));
}
