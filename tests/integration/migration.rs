//! Nova's live migration, step by step.

use serde_json::{Value, json};

use crate::support::*;

const TAP_AHEAD: &str = "[ovn]\novs_create_tap = true";

/// An ACTIVE port on [`HOST`], with an inactive binding on a chassis that the test plays itself.
fn prepared(options: &str) -> (Cloud, Value, String) {
    let cloud = Cloud::configured(&format!("[DEFAULT]\nagent_down_time = 3600\n{options}"));
    cloud.add_chassis("target", "target", "");
    let port = cloud.server_port(&cloud.network("10.0.0.0/24").0, HOST);
    cloud.plug(&port);
    cloud.await_status(&port, "ACTIVE");
    let bindings = format!("ports/{}/bindings", id(&port));
    let binding = cloud.post(
        &bindings,
        json!({"binding": {"host": "target", "vnic_type": "normal", "profile": {}}}),
    );
    assert_has(&binding.expect(201)["binding"], json!({"status": "INACTIVE", "vif_type": "ovs"}));
    (cloud, port, bindings)
}

fn announce(cloud: &Cloud, port: &Value) -> Value {
    cloud.update("port", port, json!({"binding:profile": {"migrating_to": "target"}}))
}

#[test]
fn bindings_have_neutrons_errors() {
    let (cloud, port, bindings) = prepared("");
    cloud
        .post(&bindings, json!({"binding": {"host": "target"}}))
        .refused(409, "PortBindingAlreadyExists");
    cloud.post(&bindings, json!({"binding": {"host": "nowhere"}})).refused(409, "PortBindingError");
    cloud
        .send("PUT", &format!("{bindings}/{HOST}/activate"), "")
        .refused(409, "PortBindingAlreadyActive");
    cloud.get(&format!("{bindings}/nowhere")).refused(404, "PortBindingNotFound");
    cloud
        .try_update("port", &port, json!({"binding:profile": {"migrating_to": "a,b"}}))
        .refused(400, "InvalidInput");

    assert_eq!(
        cloud.send("PUT", &format!("{bindings}/target/activate"), "").expect(200)["status"],
        "ACTIVE"
    );
    let listed = cloud.get(&bindings).expect(200)["bindings"].take();
    assert_eq!(
        (each(&listed, "host"), each(&listed, "vif_type")),
        (json!(["target", HOST]), json!(["ovs", "unbound"]))
    );
    cloud.update("port", &port, json!({"device_owner": "", "binding:host_id": null}));
    cloud.get(&bindings).refused(400, "BadRequest");
}

#[test]
fn the_plug_waits_until_the_target_has_caught_up() {
    let (cloud, port, _) = prepared(TAP_AHEAD);
    assert_eq!(announce(&cloud, &port)["status"], "DOWN");
    let options =
        json!({"requested-chassis": format!("{HOST},target"), "activation-strategy": "rarp"});
    assert_eq!(cloud.switch_port(&port)["options"], options);

    let asked = || cloud.southbound().rows("SB_Global")[0]["nb_cfg"].as_i64().unwrap();
    let (before, target) = (asked(), cloud.southbound().row("Chassis", "target"));
    cloud.nbctl("--wait=sb set NB_Global . external_ids:test=1");
    let before = before.max(asked());
    cloud.sbctl(&format!(
        "set Chassis_Private target nb_cfg={before} -- set Port_Binding {} additional_chassis={}",
        id(&port),
        text(&target["_uuid"])
    ));
    eventually("the target has been asked", || asked() > before);
    assert_eq!(cloud.show("port", &port)["status"], "DOWN");

    cloud.sbctl(&format!("set Chassis_Private target nb_cfg={}", asked()));
    cloud.nova.expect(&port, &["vif-plugged", "vif-unplugged", "changed", "vif-plugged"]);
}

/// A Nova older than 2026.1 makes no tap ahead, and would wait for the plug in vain.
#[test]
fn by_default_the_plug_is_announced_at_once() {
    let (cloud, port, bindings) = prepared("");
    assert_eq!(port["binding:vif_details"]["ovs_create_tap"], false);
    assert_eq!(announce(&cloud, &port)["status"], "ACTIVE");
    // Nova gives up.
    assert_eq!(cloud.update("port", &port, json!({"binding:profile": {}}))["status"], "ACTIVE");
    cloud.send("DELETE", &format!("{bindings}/target"), "").expect(204);
    assert_eq!(cloud.switch_port(&port)["options"], json!({"requested-chassis": HOST}));
    cloud.delete("port", &port);
    cloud.nova.expect(&port, &["vif-plugged", "vif-plugged", "changed", "changed", "vif-deleted"]);
}

#[test]
fn a_guest_that_dies_during_a_migration_turns_down() {
    let (cloud, port, _) = prepared("");
    cloud.unplug(&port);
    cloud.await_status(&port, "DOWN");
    cloud.nova.expect(&port, &["vif-plugged", "vif-unplugged"]);
}

#[test]
fn a_guest_moves_between_real_hosts_with_one_plug_event() {
    let Some(lab) = Lab::start(&["hv1", "hv2"], TAP_AHEAD) else { return };
    let (network, _) = lab.network("10.0.0.0/24");
    let [port, peer] = [(); 2].map(|()| lab.server_port(&network, "hv1"));
    lab.boot("old", &port);
    lab.boot("peer", &peer);
    let bindings = format!("ports/{}/bindings", id(&port));
    lab.post(&bindings, json!({"binding": {"host": "hv2"}})).expect(201);
    lab.update("port", &port, json!({"binding:profile": {"migrating_to": "hv2"}}));
    lab.run(&format!("plug hv2 {} {} new", id(&port), text(&port["mac_address"])));
    lab.await_status(&port, "ACTIVE");

    // The source reports the port down just as the target's binding is activated.
    in_parallel(2, |step| match step {
        0 => drop(lab.run("unplug hv1 old")),
        _ => drop(lab.send("PUT", &format!("{bindings}/hv2/activate"), "").expect(200)),
    });
    assert_eq!(lab.switch_port(&port)["options"], json!({"requested-chassis": "hv2"}));
    lab.lease("new", "");
    lab.await_ping("peer", "10.0.0.2");
    lab.send("DELETE", &format!("{bindings}/hv1"), "").expect(204);
    assert_has(
        &lab.show("port", &port),
        json!({"status": "ACTIVE", "binding:host_id": "hv2", "binding:profile": {}}),
    );
    lab.delete("port", &port);
    lab.nova
        .expect(&port, &["vif-plugged", "vif-unplugged", "changed", "vif-plugged", "vif-deleted"]);
}
