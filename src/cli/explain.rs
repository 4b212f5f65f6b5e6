//! `nucleon explain`.

use std::io::{Write, stdout};
use std::net::IpAddr;
use std::process::ExitCode;

use clap::Args;
use reqwest::Method;
use serde_json::{Value, json};

use super::Result;
use super::client::{Client, Cloud, items, name_or_id, query, text};

#[derive(Args)]
pub struct Arguments {
    /// A port's name, id or address. An address that no port has is taken to be outside the cloud
    source: String,
    /// Another port's name or id, or an IP address
    destination: String,
    /// A name such as udp, or a number [default: tcp with --port, or else icmp]
    #[arg(long)]
    protocol: Option<String>,
    /// The TCP, UDP or SCTP port
    #[arg(long)]
    port: Option<u16>,
    /// 4 or 6, where both ports have both
    #[arg(long)]
    ip_version: Option<u8>,
    /// Print the API's answer
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cloud: Cloud,
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { source, destination, protocol, port, ip_version, json, cloud } = arguments;
    let client = Client::new(&cloud)?;
    let mut question = json!({"protocol": protocol, "port": port, "ip_version": ip_version});
    match source.parse() {
        Ok(address) => {
            question["source_port_id"] = port_with_address(&client, address).await?;
            question["source_ip"] = json!(address);
        }
        Err(_) => question["source_port_id"] = json!(client.find("ports", &source).await?),
    }
    match destination.parse::<IpAddr>() {
        Ok(address) => question["destination_ip"] = json!(address),
        Err(_) => {
            question["destination_port_id"] = json!(client.find("ports", &destination).await?)
        }
    }
    let body = json!({"reachability": question});
    let answer =
        client.call(Method::POST, "reachability", Some(&body)).await?["reachability"].take();
    writeln!(stdout(), "{}", if json { format!("{answer:#}") } else { format_answer(&answer) })?;
    Ok(if answer["reachable"] == true { ExitCode::SUCCESS } else { ExitCode::from(3) })
}

/// The id of the guest's port that has an address, or null.
async fn port_with_address(client: &Client, address: IpAddr) -> Result<Value> {
    let path = format!("ports?{}", query("fixed_ips", &format!("ip_address={address}")));
    let found = client.call(Method::GET, &path, None).await?;
    let is_guest = |port: &&Value| !text(&port["device_owner"]).starts_with("network:");
    match Vec::from_iter(items(&found["ports"]).iter().filter(is_guest))[..] {
        [] => Ok(Value::Null),
        [port] => Ok(port["id"].clone()),
        _ => Err(format!("several ports have {address}; use a name or an id").into()),
    }
}

fn format_answer(answer: &Value) -> String {
    let describe = |it: &Value| match name_or_id(&it["name"], &it["id"]) {
        name if name.is_empty() => "something".into(),
        name => {
            let kind = text(&it["type"]).replace("floatingip", "floating IP").replace('_', " ");
            format!("{kind} {name}")
        }
    };
    let hops = items(&answer["path"]).iter().zip(1..);
    let path =
        String::from_iter(hops.map(|(hop, number)| {
            format!("{number:2}. {} {}\n", describe(hop), text(&hop["note"]))
        }));
    let blocker = &answer["blocked_by"];
    let why = format!(
        "{}.\n{}\n{}",
        describe(blocker),
        text(&blocker["message"]),
        text(&blocker["remedy"])
    );
    let verdict = match (answer["reachable"] == true, answer["conclusive"] == true) {
        (true, true) => "Reachable.".into(),
        (true, false) => "Nothing in sight blocks it. The rest of the way is outside the cloud, or another project's.".into(),
        (false, true) => format!("Blocked by {why}"),
        (false, false) => format!("Not known past {why}"),
    };
    let caveat = match answer["pending"] == true {
        true => {
            "\nBut changes are held up on their way to the hosts, so packets may fare otherwise for now."
        }
        false => "",
    };
    format!("{path}\n{verdict}{caveat}")
}
