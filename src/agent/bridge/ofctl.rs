//! Runs `ovs-ofctl`, and reads what it prints.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::process::Stdio;

use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use super::{Cookie, Counters};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("ovs-ofctl cannot be run")]
    Io(#[from] io::Error),
    #[error("{0}")]
    Failed(String),
}

/// What identifies a flow on a bridge: its table, and its priority and match as Open vSwitch spells
/// them. A bridge has at most one flow for each key.
pub type FlowKey = (u8, String);

pub struct Installed {
    pub key: FlowKey,
    pub cookie: Cookie,
    pub counters: Counters,
}

/// Returns the key of each flow in `lines`, which are in the syntax of `add-flow`.
pub async fn keys(lines: &str) -> Result<Vec<FlowKey>, Error> {
    let printed = run(&["parse-flows", "-"], lines).await?;
    Ok(printed
        .lines()
        .filter_map(|line| Some(installed(line.split_once("): ADD ")?.1)?.key))
        .collect())
}

pub async fn flows(socket: &Path, filter: &str) -> Result<Vec<Installed>, Error> {
    Ok(run(&["dump-flows", &target(socket), filter], "")
        .await?
        .lines()
        .filter_map(installed)
        .collect())
}

/// Applies the flow changes in `lines` atomically: all of them, or none.
pub async fn change(socket: &Path, lines: &str) -> Result<(), Error> {
    if lines.is_empty() {
        return Ok(());
    }
    run(&["--bundle", "add-flows", &target(socket), "-"], lines).await.map(drop)
}

/// Returns what the bridge has received and sent on each port, by OpenFlow port number.
pub async fn ports(socket: &Path) -> Result<BTreeMap<u32, [Counters; 2]>, Error> {
    let port = |text: &str| {
        let counters = |direction| {
            let (packets, rest) = text.split_once(direction)?.1.split_once(", bytes=")?;
            Some(Counters {
                packets: packets.parse().ok()?,
                bytes: rest.split(',').next()?.parse().ok()?,
            })
        };
        Some((
            text.split_once(':')?.0.trim().parse().ok()?,
            [counters("rx pkts=")?, counters("tx pkts=")?],
        ))
    };
    Ok(run(&["dump-ports", &target(socket)], "")
        .await?
        .split("\n  port ")
        .filter_map(port)
        .collect())
}

/// Reads `cookie=0x1, table=2, n_packets=3, send_flow_rem priority=4,ip actions=drop`, and the
/// form with `table:2` in which a change is printed.
fn installed(line: &str) -> Option<Installed> {
    let words = Vec::from_iter(line.split_once("actions=")?.0.split_whitespace());
    let field = |name| {
        words
            .iter()
            .find_map(|word| word.strip_prefix(name)?.strip_prefix(['=', ':']))
            .map(|it| it.trim_end_matches(','))
    };
    let number = |name| field(name).and_then(|text| text.parse().ok()).unwrap_or(0);
    let is_flag = |word: &str| {
        ["send_flow_rem", "check_overlap", "reset_counts", "no_packet_counts", "no_byte_counts"]
            .contains(&word)
    };
    let is_field = |word: &str| {
        word.ends_with(',') || ["table:", "cookie:"].iter().any(|name| word.starts_with(name))
    };
    let matches =
        words.iter().find(|word| !is_flag(word) && !is_field(word)).copied().unwrap_or_default();
    Some(Installed {
        key: (u8::try_from(number("table")).ok()?, matches.into()),
        cookie: Cookie(
            field("cookie")
                .and_then(|text| u64::from_str_radix(text.trim_start_matches("0x"), 16).ok())
                .unwrap_or(0),
        ),
        counters: Counters { packets: number("n_packets"), bytes: number("n_bytes") },
    })
}

fn target(socket: &Path) -> String {
    format!("unix:{}", socket.display())
}

async fn run(arguments: &[&str], input: &str) -> Result<String, Error> {
    let mut command = Command::new("ovs-ofctl");
    command
        .args(["--timeout=10", "--protocols=OpenFlow14", "--no-names"])
        .args(arguments)
        .kill_on_drop(true);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let stdin = child.stdin.take();
    // A failed write is ignored: if ovs-ofctl stops reading, its standard error says why.
    let (_, output) = tokio::join!(
        async { stdin?.write_all(input.as_bytes()).await.ok() },
        child.wait_with_output()
    );
    let output = output?;
    if !output.status.success() {
        return Err(Error::Failed(String::from_utf8_lossy(&output.stderr).trim().into()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}
