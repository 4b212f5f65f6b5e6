use serde_json::{Value, json};

use crate::support::*;

const QUICK: &str = "[DEFAULT]\nagent_down_time = 2";

fn agent(cloud: &Cloud, name: &str) -> Value {
    cloud.show("agent", &json!({"id": name}))
}

#[test]
fn a_controller_has_neutrons_fields_and_follows_its_chassis() {
    let cloud = Cloud::start();
    let agent = cloud.list("agent", &format!("host={HOST}&alive=true"))[0].take();
    let configurations = json!({"chassis_name": id(&agent), "bridge-mappings": "physnet1:br-ex"});
    assert_has(
        &agent,
        json!({"agent_type": "OVN Controller Gateway agent", "binary": "ovn-controller",
        "admin_state_up": true, "topic": "n/a", "configurations": configurations}),
    );
    // gophercloud rejects a zone or a fraction.
    let form = text(&agent["heartbeat_timestamp"]).replace(|c: char| c.is_ascii_digit(), "0");
    assert_eq!(form, "0000-00-00 00:00:00");

    cloud.vsctl("set Open_vSwitch . external_ids:ovn-cms-options=availability-zones=a:b");
    eventually("its type has changed", || {
        cloud.show("agent", &agent)["agent_type"] == "OVN Controller agent"
    });
    assert_eq!(cloud.show("agent", &agent)["availability_zone"], "a, b");
    cloud.try_update("agent", &agent, json!({"admin_state_up": false})).refused(400, "BadRequest");
}

#[test]
fn a_silent_host_dies_with_nobody_listing_and_binds_no_port() {
    let mut cloud = Cloud::configured(QUICK);
    cloud.add_chassis("mute", "mute-host", "");
    cloud.server().await_log("is dead id=\"mute\"");
    assert_eq!(agent(&cloud, "mute")["alive"], false);
    let (network, _) = cloud.network("10.0.0.0/24");
    assert_eq!(cloud.server_port(&network, "mute-host")["binding:vif_type"], "binding_failed");

    // It comes back under a new chassis name.
    cloud.add_chassis("reborn", "mute-host", "");
    cloud.sbctl("set Chassis_Private reborn nb_cfg=1000000");
    eventually("the new chassis serves", || {
        cloud.server_port(&network, "mute-host")["binding:vif_type"] == "ovs"
    });
    assert_eq!(agent(&cloud, "mute")["alive"], false);
}

#[test]
fn an_agent_outlives_its_chassis_and_the_server_until_it_is_deleted() {
    let mut cloud = Cloud::start();
    ["gone", "half"].iter().for_each(|name| cloud.add_chassis(name, name, ""));
    cloud.update("agent", &json!({"id": "gone"}), json!({"description": "rack 4"}));
    cloud.sbctl("chassis-del gone -- destroy Chassis half");
    eventually("both are dead", || {
        cloud.list("agent", "alive=false").as_array().unwrap().len() == 2
    });
    cloud.restart_server();
    assert_has(&agent(&cloud, "gone"), json!({"alive": false, "description": "rack 4"}));

    cloud.add_chassis("whole", "whole", "");
    ["gone", "half", "whole"].iter().for_each(|name| cloud.delete("agent", &json!({"id": name})));
    assert_eq!(
        ["Chassis", "Chassis_Private"].map(|table| cloud.southbound().rows(table).len()),
        [1, 1]
    );
    cloud.restart_server();
    assert_eq!(each(&cloud.list("agent", ""), "host"), json!([HOST]));
    cloud.get("agents/gone").refused(404, "AgentNotFound");
}

#[test]
fn a_host_agent_lives_by_its_own_heartbeat() {
    let cloud = Cloud::configured(QUICK);
    let chassis = cloud.list("agent", "")[0].take();
    let set = |key: &str, value: &str| {
        cloud.sbctl(&format!(
            r#"set Chassis_Private {} external_ids:"neutron:{key}"={value}"#,
            id(&chassis)
        ));
    };
    for (key, agent_type) in
        [("ovn-metadata", "OVN Metadata agent"), ("ovn-neutron-agent", "OVN Neutron agent")]
    {
        let is = |alive: bool| cloud.list("agent", &format!("id={key}&alive={alive}")) != json!([]);
        set(&format!("{key}-id"), key);
        eventually("it has never answered", || is(false));
        set(&format!("{key}-sb-cfg"), "1000000");
        eventually("it has answered", || is(true));
        assert_has(&agent(&cloud, key), json!({"agent_type": agent_type, "host": HOST}));
    }
    cloud.delete("agent", &json!({"id": "ovn-neutron-agent"}));
    eventually("its host lives on", || cloud.show("agent", &chassis)["alive"] == true);
}

#[test]
fn a_late_heartbeat_kills_no_agent_and_a_returning_chassis_revives_one() {
    let cloud = Cloud::start();
    cloud.add_chassis("slow", "slow", "");
    cloud.nbctl("--wait=sb set NB_Global . nb_cfg=50");
    // The monitor shows this after the heartbeats that went unanswered.
    cloud.sbctl("set Chassis slow hostname=late");
    eventually("it is renamed", || agent(&cloud, "slow")["host"] == "late");
    assert_eq!(agent(&cloud, "slow")["alive"], true);

    cloud.sbctl("destroy Chassis slow");
    eventually("it is dead", || agent(&cloud, "slow")["alive"] == false);
    cloud.sbctl(
        "--id=@e create Encap type=geneve ip=192.0.2.9 chassis_name=slow \
         -- --id=@c create Chassis name=slow hostname=late encaps=@e \
         -- set Chassis_Private slow chassis=@c nb_cfg=1000000",
    );
    eventually("it has recovered", || agent(&cloud, "slow")["alive"] == true);
}
