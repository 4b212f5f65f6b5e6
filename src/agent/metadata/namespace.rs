//! A network's namespace and its veth pair, under the names that Neutron's agent gives them.
//!
//! Every step first looks at what already exists, so a namespace that a crash left half-made is
//! finished, and a namespace in use is not disturbed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;

use ipnet::IpNet;
use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};
use serde_json::Value;
use tokio::task::spawn_blocking;

use crate::agent::Result;
use crate::kinds::Network;
use crate::kinds::port::METADATA_PREFIX;
use crate::types::{Id, Mac};

const FOLDER: &str = "/run/netns";
const PORT: u16 = 80;

pub type NetworkId = Id<Network>;

/// The desired configuration of a network's namespace.
#[derive(Clone, PartialEq)]
pub struct NamespaceSpec {
    pub network: NetworkId,
    /// The id of the network's metadata port.
    pub port: String,
    pub mac: Mac,
    pub mtu: u32,
    pub addresses: BTreeSet<IpAddr>,
    pub bridge: String,
    pub is_userspace: bool,
}

/// Lists the networks that have a namespace now.
pub fn all() -> io::Result<impl Iterator<Item = NetworkId>> {
    let entries = match fs::read_dir(FOLDER) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        entries => Some(entries?),
    };
    Ok(entries.into_iter().flatten().filter_map(|entry| {
        entry.ok()?.file_name().to_str()?.strip_prefix(METADATA_PREFIX)?.parse().ok()
    }))
}

pub fn outer_interface(network: NetworkId) -> String {
    format!("tap{:.10}0", network.to_string())
}

fn inner_interface(network: NetworkId) -> String {
    format!("tap{:.10}1", network.to_string())
}

pub struct Built {
    pub inode: u64,
    /// A new socket that listens in the namespace. It is `None` if the namespace's inode is the one
    /// that the caller already knew.
    pub socket: Option<TcpListener>,
    pub has_new_interface: bool,
}

/// Builds a namespace, or repairs the one that exists.
///
/// The HAProxy that Neutron's agent starts in a namespace outlives that agent, and keeps the port.
/// Such a namespace is replaced, which leaves the HAProxy with no link to any guest.
pub async fn build(spec: NamespaceSpec, known: Option<u64>) -> Result<Built> {
    match build_in_place(spec.clone(), known).await {
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|it: &io::Error| it.kind() == io::ErrorKind::AddrInUse) =>
        {
            tracing::info!(
                "another program serves metadata on network {}: replacing its namespace",
                spec.network
            );
            remove(spec.network).await?;
            build_in_place(spec, None).await
        }
        outcome => outcome,
    }
}

async fn build_in_place(spec: NamespaceSpec, known: Option<u64>) -> Result<Built> {
    let build = move || {
        let (name, outer, inner) = (
            format!("{METADATA_PREFIX}{}", spec.network),
            outer_interface(spec.network),
            inner_interface(spec.network),
        );
        let namespace = open(&name)?;
        let found = inside(&namespace, || {
            Ok(serde_json::from_str::<Vec<Value>>(&run("ip", &["-json", "address"], "")?)?)
        })?;
        let found = found.into_iter().find(|link| link["ifname"] == inner);
        let mut outside = format!(
            "link set dev {outer} mtu {} arp off addrgenmode none\nlink set dev {outer} up\n",
            spec.mtu
        );
        if found.is_none() {
            // The outer interface may still exist, with its peer in a namespace that has lost its
            // name.
            _ = ip(&format!("link delete dev {outer}"));
            outside.insert_str(
                0,
                &format!("link add name {outer} type veth peer name {inner} netns {name}\n"),
            );
        }
        ip(&outside)?;
        // The host's own network stack also receives from a user-space bridge's ports, and must not
        // answer guests.
        set_ipv6(&outer, "disable_ipv6", "1")?;
        let (inode, has_new_interface) = (namespace.metadata()?.ino(), found.is_none());
        inside(&namespace, || {
            configure(&inner, &spec, &found.unwrap_or_default())?;
            Ok(Built {
                inode,
                socket: (known != Some(inode)).then(listen).transpose()?,
                has_new_interface,
            })
        })
    };
    spawn_blocking(build).await?
}

pub async fn remove(network: NetworkId) -> Result {
    let remove = move || {
        let name = format!("{METADATA_PREFIX}{network}");
        _ = ip(&format!("link delete dev {}", outer_interface(network)));
        if Path::new(FOLDER).join(&name).symlink_metadata().is_ok() {
            ip(&format!("netns delete {name}"))
        } else {
            Ok(())
        }
    };
    spawn_blocking(remove).await?
}

/// Opens a namespace, creating it if needed. A name that leads to no usable namespace is replaced.
fn open(name: &str) -> Result<File> {
    let path = Path::new(FOLDER).join(name);
    if let Ok(namespace) = File::open(&path)
        && inside(&namespace, || Ok(())).is_ok()
    {
        return Ok(namespace);
    }
    if path.symlink_metadata().is_ok() {
        tracing::warn!("the namespace {name} cannot be entered, and is made anew");
        _ = fs::remove_dir(&path).or_else(|_| ip(&format!("netns delete {name}")));
    }
    ip(&format!("netns add {name}"))?;
    Ok(File::open(path)?)
}

/// Runs a job in a namespace, on a thread that then ends so that no other work ever runs in that
/// namespace.
fn inside<T: Send>(namespace: &File, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let enter = || {
        move_into_link_name_space(namespace.as_fd(), Some(LinkNameSpaceType::Network))?;
        job()
    };
    thread::scope(|scope| {
        thread::Builder::new()
            .spawn_scoped(scope, enter)?
            .join()
            .map_err(|_| "a thread has panicked")?
    })
}

/// Configures the namespace's inner interface. `found` is that interface's entry in the output of
/// `ip -json address`.
fn configure(inner: &str, spec: &NamespaceSpec, found: &Value) -> Result {
    let NamespaceSpec { mac, mtu, .. } = spec;
    // An interface whose MTU is too small for IPv6 has no IPv6 at all, so the MTU is set first.
    ip(&format!("link set dev {inner} mtu {mtu}"))?;
    let mut has_ipv6 = true;
    // Guests' router advertisements must not change the namespace's routes, and their duplicate
    // address claims must not take its addresses.
    for (setting, value) in [("accept_ra", "0"), ("accept_dad", "0"), ("disable_ipv6", "0")] {
        has_ipv6 &= set_ipv6(inner, setting, value)?;
    }
    let mut lines = vec!["link set dev lo up".to_owned()];
    lines.extend(
        (found["address"] != mac.to_string())
            .then(|| format!("link set dev {inner} address {mac}")),
    );
    lines.push(format!("link set dev {inner} up"));
    let own = spec.addresses.iter().copied().chain([mac.link_local().into()]);
    let wanted =
        BTreeSet::from_iter(own.filter(|address| has_ipv6 || address.is_ipv4()).map(IpNet::from));
    // The kernel makes the link-local address a /64.
    let held = found["addr_info"].as_array().into_iter().flatten();
    let held = held.filter_map(|it| {
        IpNet::new(it["local"].as_str()?.parse().ok()?, it["prefixlen"].as_u64()?.try_into().ok()?)
            .ok()
    });
    let stale = held.filter(|prefix| !wanted.contains(&prefix.addr().into()));
    lines.extend(wanted.iter().map(|address| format!("address replace {address} dev {inner}")));
    lines.extend(stale.map(|prefix| format!("address delete {prefix} dev {inner}")));
    // Every guest is on the link, whichever subnet it is on.
    let everywhere = ["0.0.0.0/0"].into_iter().chain(has_ipv6.then_some("::/0"));
    lines.extend(everywhere.map(|prefix| format!("route replace {prefix} dev {inner}")));
    ip(&lines.join("\n"))?;
    if spec.is_userspace {
        // A user-space bridge would pass on packets whose checksums have yet to be filled in.
        run("ethtool", &["--offload", inner, "tx", "off"], "")?;
    }
    Ok(())
}

/// Writes one IPv6 sysctl of an interface. Returns whether the interface has IPv6 at all.
fn set_ipv6(interface: &str, setting: &str, value: &str) -> io::Result<bool> {
    match fs::write(format!("/proc/sys/net/ipv6/conf/{interface}/{setting}"), value) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        written => written.map(|()| true),
    }
}

fn listen() -> io::Result<TcpListener> {
    // A new namespace's IPv6 sockets take IPv4 too.
    let socket = TcpListener::bind((Ipv6Addr::UNSPECIFIED, PORT))
        .or_else(|_| TcpListener::bind((Ipv4Addr::UNSPECIFIED, PORT)))?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

/// Runs a batch of `ip` commands. Callers build the lines from ids, addresses and numbers only.
fn ip(lines: &str) -> Result {
    run("ip", &["-batch", "-"], &format!("{lines}\n")).map(drop)
}

fn run(program: &str, arguments: &[&str], input: &str) -> Result<String> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| format!("{program} cannot be run: {error}"))?;
    // A failed write is ignored: if the program stops reading, its standard error says why.
    _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(format!(
            "{program}: {}",
            String::from_utf8_lossy(&output.stderr).trim().replace('\n', "; ")
        )
        .into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
