//! The hooks, run as VDSM runs them, and the `vdsm-tool` verbs.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::*;

const PROVIDER: [(&str, &str); 2] =
    [("provider_type", "EXTERNAL_NETWORK"), ("plugin_type", "OVIRT_PROVIDER_OVN")];
const NIC: &str = "<interface type=\"bridge\">\r\n <!-- é --><mac address='56:6f:00:00:00:01'/><source bridge=\"web\" x='1'/>\
    <virtualport type='802.1Qbh'><parameters/></virtualport><target dev=\"vnet0\"/></interface>";

/// The simulated host of a site.
struct Host(Cloud);

/// The exit code, the file as the hook left it, and what it said.
type Outcome = (i32, String, String);

impl Host {
    fn start() -> Self {
        let cloud = site("");
        fs::create_dir(cloud.path("ovs")).unwrap();
        symlink(cloud.socket("ovs.sock"), cloud.path("ovs/db.sock")).unwrap();
        Self(cloud)
    }

    /// A command that finds this host's Open vSwitch, our binary, and what a test puts in `ovs`.
    fn command(&self, program: impl AsRef<Path>) -> Command {
        let (ovs, binary) = (self.0.path("ovs"), Path::new(env!("CARGO_BIN_EXE_nucleon")));
        let path = format!(
            "{}:{}:{}",
            ovs.display(),
            binary.parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new(program.as_ref());
        command.env("OVS_RUNDIR", ovs).env("PATH", path);
        command
    }

    /// A program that only records its arguments, a line for each run.
    fn record(&self, program: &str) -> impl Fn() -> String + use<> {
        let file = self.0.path(&format!("ovs/{program}"));
        // Another process writes it: a file that our threads have open cannot be run.
        let script = "printf '#!/bin/sh\\necho \"$*\" >>\"$0.log\"\\n' >\"$0\"; : >\"$0.log\"; chmod 777 \"$0\" \"$0.log\"";
        output(Command::new("sh").args(["-c", script]).arg(&file));
        move || fs::read_to_string(file.with_extension("log")).unwrap()
    }

    fn hook(&self, point: &str, data: &str, variables: &[(&str, &str)]) -> Outcome {
        let file = self.0.path("hook-data");
        fs::write(&file, data).unwrap();
        let mut hook = self.command(source(&format!("deploy/ovirt/hooks/{point}/10_nucleon")));
        let name = if data.starts_with('<') { "_hook_domxml" } else { "_hook_json" };
        let output = hook.env(name, &file).envs(variables.iter().copied()).output().unwrap();
        (
            output.status.code().unwrap(),
            fs::read_to_string(file).unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }

    fn attach(&self, point: &str, xml: &str, port: &str) -> Outcome {
        self.hook(point, xml, &[PROVIDER[0], PROVIDER[1], ("vnic_id", port)])
    }
}

#[test]
fn a_nic_plugged_as_the_rewritten_xml_says_turns_active() {
    let host = Host::start();
    let port = host.0.port(&host.0.network("10.0.0.0/24").0, json!({}));
    let (code, xml, _) = host.attach("before_device_create", NIC, id(&port));
    let expected = format!(
        "<interface type=\"bridge\">\r\n <!-- é --><mac address='56:6f:00:00:00:01'/><source bridge=\"br-int\" x='1'/>\
        <target dev=\"vnet0\"/><virtualport type=\"openvswitch\"><parameters interfaceid=\"{}\"/></virtualport></interface>",
        id(&port)
    );
    assert_eq!((code, &xml), (0, &expected));
    assert_eq!(host.attach("before_nic_hotplug", &xml, id(&port)).1, xml);

    let check =
        || host.hook("after_vm_start", &format!("<domain><devices>{xml}</devices></domain>"), &[]);
    assert!(
        matches!(check(), (1, _, said) if said.contains(id(&port)) && said.contains("is not on br-int"))
    );
    let value =
        |name: &str| xml.split_once(&format!("{name}=\"")).unwrap().1.split('"').next().unwrap();
    host.0.vsctl(&format!(
        "add-port {} {} -- set Interface vnet0 external_ids:iface-id=wrong",
        value("bridge"),
        value("dev")
    ));
    assert!(check().2.contains("with the iface-id \"wrong\""));
    host.0.vsctl(&format!("set Interface vnet0 external_ids:iface-id={}", value("interfaceid")));
    host.0.await_status(&port, "ACTIVE");
    assert!(matches!(check(), (0, _, said) if said.is_empty()));

    eventually("the statistics show the port", || {
        let (_, stats, _) =
            host.hook("after_get_stats", r#"{"big": 123456789012345678901234567890}"#, &[]);
        assert!(stats.contains("123456789012345678901234567890"));
        let state =
            serde_json::from_str::<Value>(&stats).unwrap()["nucleon"]["ports"][id(&port)].take();
        state["interface"] == "vnet0"
            && state["installed"] == true
            && state["statistics"]["rx_packets"] == 0
    });
}

#[test]
fn other_devices_are_left_and_a_nic_that_cannot_be_attached_is_refused() {
    let host = Host::start();
    assert_eq!(
        host.hook("before_device_create", NIC, &[PROVIDER[0], ("plugin_type", "OTHER")]),
        (0, NIC.into(), String::new())
    );
    for (xml, port, code) in
        [("<video/>", "p", 0), (NIC, "", 1), ("<interface/>", "p", 1), ("<interface", "p", 1)]
    {
        assert!(
            matches!(host.attach("before_nic_hotplug", xml, port), (found, left, _) if found == code && left == xml),
            "{xml}"
        );
    }
    host.0.vsctl("set Open_vSwitch . external_ids:ovn-bridge=br-ovn");
    let (_, xml, _) = host.attach("before_nic_hotplug", "<interface><source/></interface>", "\"<&");
    assert!(
        xml.contains("<source bridge=\"br-ovn\"/>")
            && xml.contains("interfaceid=\"&quot;&lt;&amp;\""),
        "{xml}"
    );

    let record = "<device mac_address='56:6f:00:00:00:01'><plugin_type>OVIRT_PROVIDER_OVN</plugin_type><vnic_id>p</vnic_id></device>";
    assert_eq!(host.hook("after_vm_start", &format!("<domain>{NIC}</domain>"), &[]).0, 0);
    assert_eq!(
        host.hook(
            "after_vm_start",
            &format!("<domain><metadata>{record}</metadata>{NIC}</domain>"),
            &[]
        )
        .0,
        1
    );
}

#[test]
fn the_reporting_hooks_never_hang_or_fail() {
    let host = Host::start();
    let caps = r#"{"a":1.50,"openstack_binding_host_ids":{"OPEN_VSWITCH":"x"}}"#;
    let chassis = host.0.vsctl("get Open_vSwitch . external_ids:system-id");
    let expected = format!(
        r#"{{"a":1.50,"openstack_binding_host_ids":{{"OPEN_VSWITCH":"x","OVIRT_PROVIDER_OVN":"{}"}}}}"#,
        chassis.trim_matches('"')
    );
    assert_eq!(host.hook("after_get_caps", caps, &[]), (0, expected, String::new()));

    let leaves = |data: &str| {
        for point in ["after_get_caps", "after_get_stats"] {
            assert!(
                matches!(host.hook(point, data, &[]), (0, left, said) if left == data && !said.is_empty())
            );
        }
    };
    leaves("{broken");
    let socket = host.0.path("ovs/db.sock");
    fs::remove_file(&socket).unwrap();
    leaves(caps);
    let _silent = std::os::unix::net::UnixListener::bind(socket).unwrap();
    leaves(caps);
}

#[test]
fn vdsm_may_not_remove_or_take_over_what_is_ovns() {
    let host = Host::start();
    host.0.vsctl("add-port br-int vnet0");
    for (request, code) in [
        (json!({"networks": {"br-int": {"remove": true}}}), 1),
        (json!({"networks": {"blue": {"nic": "vnet0"}}}), 1),
        (json!({"networks": {"blue": {"bonding": "br-int"}}}), 1),
        (json!({"bondings": {"bond0": {"nics": ["eth0", "genev_sys_6081"]}}}), 1),
        (
            json!({"networks": {"ovn-tunnels": {"nic": "eth0"}, "old": {"remove": true}}, "bondings": {}}),
            0,
        ),
    ] {
        let data = json!({"request": request}).to_string();
        assert!(
            matches!(host.hook("before_network_setup", &data, &[]), (found, left, _) if found == code && left == data),
            "{data}"
        );
    }
}

#[test]
fn sudoers_allows_just_the_command_that_the_hooks_run() {
    let host = Host::start();
    let calls = host.record("sudo");
    let mut hook = host.command(host.0.path("ovs/nucleon"));
    output(Command::new("cp").arg(env!("CARGO_BIN_EXE_nucleon")).arg(host.0.path("ovs")));
    fs::remove_file(host.0.path("ovs/db.sock")).unwrap();
    fs::write(host.0.path("ovs/db.sock"), "").unwrap();
    fs::set_permissions(host.0.path("ovs/db.sock"), fs::Permissions::from_mode(0o000)).unwrap();
    if rustix::process::geteuid().is_root() {
        hook.uid(65534).gid(65534);
    }
    output(hook.args(["hook", "after_get_caps"]));
    let rules = fs::read_to_string(source("deploy/ovirt/sudoers"))
        .unwrap()
        .replace("\\\n    ", "")
        .replace('\\', "");
    let allowed =
        rules.lines().find_map(|line| line.strip_prefix("Cmnd_Alias NUCLEON_HOOK = ")).unwrap();
    assert_eq!(calls(), format!("-n {allowed}\n"));
}

#[test]
fn vdsm_tool_joins_a_host_to_ovn_and_takes_it_out() {
    // An Open vSwitch database alone, so that no controller dials what is written there.
    let host = Host(Cloud::stopped(""));
    let (folder, socket) = (host.0.path("ovs"), host.0.path("ovs/db.sock"));
    fs::create_dir(&folder).unwrap();
    output(host.command("ovsdb-tool").arg("create").arg(folder.join("conf.db")));
    let mut server = host.command("ovsdb-server");
    let _server = Process::start(
        server.arg(folder.join("conf.db")).arg(format!("--remote=punix:{}", socket.display())),
        &folder.join("log"),
    );
    eventually("it listens", || socket.exists());
    let systemctl = host.record("systemctl");
    fs::write(
        folder.join("ovn-controller"),
        "# Mine\nOVN_CONTROLLER_OPTS=\"--ovn-controller-ssl-key=/old --other\"\n",
    )
    .unwrap();
    let tool = |line: &str| {
        host.command("python3")
            .arg(source("tests/ovirt/vdsm_tool.py"))
            .arg(&folder)
            .args(line.split(' '))
            .status()
            .unwrap()
            .success()
    };
    let settings = || Ovsdb::connect(&socket, "Open_vSwitch").rows("Open_vSwitch").remove(0);

    for line in [
        "ovn-config engine.test 192.0.2.7",
        "ovn-config 192.0.2.1 absent",
        "ovn-config 192.0.2.1",
        "ovn-unconfigure x",
    ] {
        assert!(!tool(line) && systemctl().is_empty(), "{line}");
    }
    for (line, remote, address) in [
        ("192.0.2.1 both", "192.0.2.1", "192.0.2.7"),
        ("2001:db8::1 six", "[2001:db8::1]", "2001:db8::8"),
    ] {
        assert!(tool(&format!("ovn-config {line} host.test")));
        assert_has(
            &settings()["external_ids"],
            json!({"ovn-remote": format!("ssl:{remote}:6642"), "ovn-encap-ip": address, "ovn-encap-type": "geneve"}),
        );
    }
    assert_eq!(settings()["other_config"]["ca_cert"], "/etc/pki/vdsm/ovn/ca-cert.pem");
    let read = |name| fs::read_to_string(folder.join(name)).unwrap();
    assert_eq!(read("system-id.conf"), "host.test\n");
    assert!(read("ovn-controller").starts_with("# Mine\nOVN_CONTROLLER_OPTS=\"--other --ovn-controller-ssl-key=/etc/pki/vdsm/ovn/ovn-key.pem "));
    assert!(systemctl().ends_with("enable ovn-controller\nrestart ovn-controller\n"));
    assert!(tool("ovn-unconfigure"));
    assert_has(&settings(), json!({"external_ids": {}, "other_config": {}}));
}
