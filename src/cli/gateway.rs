//! `nucleon gateway`.

use std::io::{Write, stdout};
use std::time::Duration;

use clap::{Args, Subcommand};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::Result;
use super::client::{Client, Cloud, items, name_or_id, text};

/// How long a router may take to turn active on its new chassis.
const MOVE_TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    cloud: Cloud,
}

#[derive(Subcommand)]
enum Command {
    /// List the gateway chassis, with the number of routers on each
    List,
    /// Show a router's chassis in failover order, and which is active
    Show {
        /// The router's name or id
        router: String,
    },
    /// Give a chassis no new routers. `rebalance` then moves away those that it has
    Drain {
        /// Its host name or its chassis name
        host: String,
    },
    /// Let a drained chassis have routers again
    Undrain {
        /// Its host name or its chassis name
        host: String,
    },
    /// Move routers off drained chassis, and even out the others
    ///
    /// A move cuts the connections that pass through the router's SNAT. Each step waits until its
    /// routers are active on their new chassis. The command can be interrupted, and run again.
    Rebalance {
        /// List the moves, and make none
        #[arg(long)]
        dry_run: bool,
        /// The number of routers to move in each step
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
        batch: u16,
        /// The pause between two steps
        #[arg(long, default_value_t = 5, value_name = "SECONDS")]
        pause: u16,
    },
}

pub async fn run(Arguments { command, cloud }: Arguments) -> Result {
    let client = Client::new(&cloud)?;
    let listed = client.call(Method::GET, "gateway-chassis", None).await?;
    let gateways = Gateways { chassis: items(&listed["gateway_chassis"]), client };
    match command {
        Command::List => gateways.list(),
        Command::Show { router } => gateways.show(&router).await,
        Command::Drain { host } => gateways.set_drained(&host, true).await,
        Command::Undrain { host } => gateways.set_drained(&host, false).await,
        Command::Rebalance { dry_run: true, .. } => gateways.rehearse().await,
        Command::Rebalance { batch, pause, .. } => {
            gateways.rebalance(batch, Duration::from_secs(pause.into())).await
        }
    }
}

struct Gateways<'a> {
    client: Client,
    chassis: &'a [Value],
}

impl Gateways<'_> {
    fn list(&self) -> Result {
        let row = |it: &Value| {
            let life = if it["alive"] == true { "alive" } else { "dead" };
            let drained = if it["drained"] == true { ", drained" } else { "" };
            let [active, all] =
                ["active_routers", "routers"].map(|name| it[name].as_u64().unwrap_or(0));
            let standby = all.saturating_sub(active);
            [text(&it["host"]), format!("{life}{drained}"), active.to_string(), standby.to_string()]
        };
        print_table(["HOST", "STATE", "ACTIVE", "STANDBY"], self.chassis.iter().map(row))
    }

    async fn show(&self, router: &str) -> Result {
        let agents =
            self.agents_of(&self.client.find("routers", router).await?.to_string()).await?;
        if agents.is_empty() {
            return Ok(writeln!(stdout(), "No chassis carries a gateway of this router.")?);
        }
        let row = |it: &Value| {
            let state = if it["alive"] == true { text(&it["ha_state"]) } else { "dead".into() };
            [text(&it["host"]), it["ha_chassis_priority"].to_string(), state]
        };
        print_table(["HOST", "PRIORITY", "STATE"], agents.iter().map(row))
    }

    async fn set_drained(&self, host: &str, drained: bool) -> Result {
        let with = |key| Vec::from_iter(self.chassis.iter().filter(|it| it[key] == host));
        let id = match (&with("id")[..], &with("host")[..]) {
            ([chassis], _) | ([], [chassis]) => text(&chassis["id"]),
            ([], []) => return Err(format!("no gateway chassis is named {host:?}").into()),
            _ => {
                return Err(format!(
                    "several chassis have the host name {host:?}; use an agent's id"
                )
                .into());
            }
        };
        let path = format!("gateway-chassis/{}", utf8_percent_encode(&id, NON_ALPHANUMERIC));
        let body = json!({"gateway_chassis": {"drained": drained}});
        let reply = self.client.call(Method::PUT, &path, Some(&body)).await?;
        let state = if drained { "gets no new routers" } else { "can get routers" };
        let active = &reply["gateway_chassis"]["active_routers"];
        let next = "`nucleon gateway rebalance` moves routers";
        Ok(writeln!(stdout(), "{host} {state}, and is active for {active}. {next}.")?)
    }

    async fn rehearse(&self) -> Result {
        let plan = self.step("gateway-rebalance?dry_run=true", json!({})).await?;
        writeln!(stdout(), "Routers to move: {}.", items(&plan["moves"]).len())?;
        check_none_stranded(&plan)
    }

    async fn rebalance(&self, batch: u16, pause: Duration) -> Result {
        let mut moved = 0;
        loop {
            let step = self.step("gateway-rebalance", json!({"limit": batch})).await?;
            for it in items(&step["moves"]) {
                self.await_active(it).await?;
                moved += 1;
            }
            if step["remaining"] == 0 {
                writeln!(stdout(), "Routers moved: {moved}.")?;
                return check_none_stranded(&step);
            }
            sleep(pause).await;
        }
    }

    /// Asks for a rebalance, and prints its moves.
    async fn step(&self, path: &str, options: Value) -> Result<Value> {
        let body = json!({"rebalance": options});
        let outcome = self.client.call(Method::POST, path, Some(&body)).await?["rebalance"].take();
        for it in items(&outcome["moves"]) {
            let router = name_or_id(&it["router_name"], &it["router_id"]);
            writeln!(stdout(), "{router}: {} -> {}", self.host(&it["from"]), self.host(&it["to"]))?;
        }
        Ok(outcome)
    }

    async fn await_active(&self, moved: &Value) -> Result {
        let (router, deadline) = (text(&moved["router_id"]), Instant::now() + MOVE_TIMEOUT);
        // No chassis claims the gateway of a disabled router.
        let shown = self.client.call(Method::GET, &format!("routers/{router}"), None).await?;
        if shown["router"]["admin_state_up"] == false {
            return Ok(());
        }
        let is_there = |agent: &Value| agent["id"] == moved["to"] && agent["ha_state"] == "active";
        while !self.agents_of(&router).await?.iter().any(is_there) {
            if Instant::now() > deadline {
                let host = self.host(&moved["to"]);
                return Err(format!(
                    "router {router} is not active on {host} after {MOVE_TIMEOUT:?}, so no more are \
                     moved; see `nucleon doctor`"
                )
                .into());
            }
            sleep(POLL_INTERVAL).await;
        }
        Ok(())
    }

    async fn agents_of(&self, router: &str) -> Result<Vec<Value>> {
        let reply =
            self.client.call(Method::GET, &format!("routers/{router}/l3-agents"), None).await?;
        Ok(items(&reply["agents"]).to_vec())
    }

    /// The host name of the chassis with this id.
    fn host(&self, id: &Value) -> String {
        text(self.chassis.iter().find(|it| it["id"] == *id).map_or(id, |it| &it["host"]))
    }
}

fn check_none_stranded(outcome: &Value) -> Result {
    let routers = Vec::from_iter(items(&outcome["stranded"]).iter().map(text)).join(", ");
    match routers.is_empty() {
        true => Ok(()),
        false => Err(format!("only a drained chassis can carry these routers: {routers}").into()),
    }
}

fn print_table<const N: usize>(
    heading: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Result {
    let rows = Vec::from_iter([heading.map(String::from)].into_iter().chain(rows));
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [_; N] = std::array::from_fn(width);
    for row in &rows {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
        writeln!(stdout(), "{}", String::from_iter(cells).trim_end())?;
    }
    Ok(())
}
