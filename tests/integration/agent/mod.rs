//! The host agent.

mod bgp;
mod extensions;
mod heartbeats;
mod metadata;
mod metering;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Once;

use crate::support::*;

/// Options that the server and the agent share. No test uses the well-known addresses.
const METADATA: &str =
    "[ovn]\novn_metadata_enabled = true\n[metadata]\naddress = 192.0.2.254\naddress6 = fe80::254\n";

/// The program of an example, which a run of this test binary alone has not built.
fn example(name: &str) -> PathBuf {
    static BUILT: Once = Once::new();
    BUILT.call_once(|| {
        _ = output(Command::new(env!("CARGO")).args(["build", "--locked", "--examples"]))
    });
    Path::new(env!("CARGO_BIN_EXE_nucleon")).with_file_name("examples").join(name)
}

/// Writes an agent's configuration. `switch` is its host's socket.
fn configure(cloud: &Cloud, name: &str, switch: &str, options: &str) -> PathBuf {
    let usual = format!(
        "{METADATA}[DEFAULT]\nstate_path = {}\nmetadata_proxy_shared_secret = secret\n[ovs]\novsdb_connection = unix:{}\n\
         [ovn]\novn_nb_connection = unix:{}\novn_sb_connection = unix:{}\n",
        cloud.path("state").display(),
        cloud.socket(switch).display(),
        cloud.socket("nb.sock").display(),
        cloud.socket("sb.sock").display(),
    );
    let file = cloud.path(&format!("{name}.conf"));
    fs::write(&file, usual + options).unwrap();
    file
}

/// A way to one of the cloud's sockets, for the agent alone.
fn link(cloud: &Cloud, socket: &str) -> Link {
    Link::new([(cloud.socket(socket).with_extension("agent"), cloud.socket(socket))])
}

/// An agent on the simulated host.
fn start(cloud: &Cloud, mut program: Command, options: &str) -> Process {
    Process::start(
        program.arg("--config-file").arg(configure(cloud, "agent", "ovs.sock", options)),
        &cloud.path("agent.log"),
    )
}

fn stock() -> Command {
    let mut command = nucleon();
    command.arg("agent");
    command
}

/// An agent on a host of the lab. With no example it is `nucleon agent`.
fn start_on(lab: &Lab, host: &str, program: Option<&str>, options: &str) -> Process {
    let program = program.map_or(format!("{} agent", env!("CARGO_BIN_EXE_nucleon")), |name| {
        example(name).display().to_string()
    });
    let file = configure(lab, host, &format!("{host}/db.sock"), options);
    lab.spawn(host, &format!("{program} --config-file {}", file.display()), &format!("{host}.log"))
}
