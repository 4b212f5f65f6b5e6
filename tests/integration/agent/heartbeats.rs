//! The agent's row in the list of agents.

use rustix::process::Signal;
use serde_json::{Value, json};

use super::*;

const NONE: &str = "[agent]\nextensions =";
const ECHO: &str = "neutron:ovn-neutron-agent-sb-cfg";

fn await_agent(cloud: &Cloud, alive: bool) -> Value {
    let list = || cloud.list("agent", &format!("binary=neutron-ovn-agent&alive={alive}"));
    eventually("the agent is listed", || !items(&list()).is_empty());
    list()[0].take()
}

/// A further ovsdb-server, and its socket. With no schema it serves Open vSwitch's.
fn database(
    cloud: &Cloud,
    name: &str,
    schema: Option<String>,
    option: Option<String>,
) -> (Process, PathBuf) {
    let (file, socket) = (cloud.path(&format!("{name}.db")), cloud.socket(&format!("{name}.sock")));
    output(Command::new("ovsdb-tool").arg("create").arg(&file).args(schema));
    let mut server = Command::new("ovsdb-server");
    server.arg(&file).arg(format!("--remote=punix:{}", socket.display())).args(option);
    (Process::start(server.env("OVS_RUNDIR", cloud.path("")), &file.with_extension("log")), socket)
}

#[test]
fn it_is_listed_dies_when_stopped_and_registers_again() {
    let cloud = Cloud::configured("[DEFAULT]\nagent_down_time = 3");
    let mut agent = start(&cloud, stock(), NONE);
    let listed = await_agent(&cloud, true);
    assert_has(&listed, json!({"agent_type": "OVN Neutron agent", "host": HOST}));
    agent.end(Signal::KILL);
    await_agent(&cloud, false);
    let _agent = start(&cloud, stock(), NONE);
    assert_eq!(await_agent(&cloud, true)["id"], listed["id"]);
    cloud.delete("agent", &listed);
    assert_eq!(await_agent(&cloud, true)["id"], listed["id"]);
}

#[test]
fn it_leaves_the_standby_of_a_pair_for_the_server_that_takes_writes() {
    let cloud = Cloud::start();
    let source = format!("--sync-from=unix:{}", cloud.socket("sb.sock").display());
    let (_standby, socket) = database(&cloud, "standby", Some(schema("sb")), Some(source));
    let active = link(&cloud, "sb.sock");
    active.cut();
    let remotes = format!("{},unix:{}", active.remotes(), socket.display());
    let mut agent =
        start(&cloud, stock(), &format!("{NONE}\n[ovn]\novn_sb_connection = {remotes}"));
    agent.await_log("cannot send a heartbeat");
    active.mend();
    await_agent(&cloud, true);
}

#[test]
fn each_of_many_agents_answers_a_heartbeat_with_one_write_at_a_time_of_its_own() {
    const HOSTS: usize = 8;
    let cloud = Cloud::stopped("");
    let hosts = Vec::from_iter((0..HOSTS).map(|number| {
        let name = format!("host{number}");
        let (server, socket) = database(&cloud, &number.to_string(), None, None);
        let set = format!("--retry --db=unix:{} --no-wait init -- set Open_vSwitch . external_ids:system-id={name}", socket.display());
        eventually("it listens", || socket.exists());
        output(Command::new("ovs-vsctl").args(set.split(' ')));
        cloud.sbctl(&format!("create Chassis_Private name={name} external_ids:\"neutron:ovn-metadata-id\"=old"));
        let file = configure(&cloud, &name, &format!("{number}.sock"), NONE);
        (Process::start(stock().arg("--config-file").arg(&file), &file.with_extension("log")), server)
    }));
    let await_echoes = |number: &str| {
        let echoes = || {
            cloud
                .southbound()
                .rows("Chassis_Private")
                .iter()
                .filter(|row| row["external_ids"][ECHO] == number)
                .count()
        };
        eventually("every agent has answered", || echoes() == hosts.len());
    };
    await_echoes("0");
    cloud.nbctl("set NB_Global . nb_cfg=77");
    await_echoes("77");
    assert!(
        cloud
            .southbound()
            .rows("Chassis_Private")
            .iter()
            .all(|row| row["external_ids"]["neutron:ovn-metadata-id"].is_null())
    );

    // The database's file has a line for each transaction, with its time.
    let log = fs::read_to_string(cloud.path("sb.db")).unwrap();
    let writes = log.lines().filter(|line| line.contains(&format!("\"{ECHO}\",\"77\"")));
    let times = Vec::from_iter(
        writes.map(|line| serde_json::from_str::<Value>(line).unwrap()["_date"].as_i64().unwrap()),
    );
    assert_eq!(times.len(), HOSTS);
    assert!(times.iter().max().unwrap() - times.iter().min().unwrap() > 20, "{times:?}");
}
