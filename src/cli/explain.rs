//! The `nucleon explain` command. It is a client of the API, so a tenant can run it anywhere.

use std::io::{Write, stdout};
use std::net::IpAddr;
use std::process::ExitCode;

use clap::Args;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use uuid::Uuid;

use super::Result;
use crate::auth::account::Account;
use crate::config::{Access, environment};
use crate::net::Http;
use crate::types::Secret;

#[derive(Args)]
pub struct Arguments {
    /// A port's name or id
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
}

enum Client {
    Direct(Box<Http>, String, Option<Secret>),
    Account(Box<Account>),
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { source, destination, protocol, port, ip_version, json } = arguments;
    let client = Client::new()?;
    let mut question = json!({"protocol": protocol, "port": port, "ip_version": ip_version});
    question["source_port_id"] = client.find(&source).await?;
    match destination.parse::<IpAddr>() {
        Ok(address) => question["destination_ip"] = json!(address),
        Err(_) => question["destination_port_id"] = client.find(&destination).await?,
    }
    let body = json!({"reachability": question});
    let answer =
        client.call(Method::POST, "reachability", Some(&body)).await?["reachability"].take();
    writeln!(stdout(), "{}", if json { format!("{answer:#}") } else { format_answer(&answer) })?;
    Ok(if answer["reachable"] == true { ExitCode::SUCCESS } else { ExitCode::from(3) })
}

fn format_answer(answer: &Value) -> String {
    // Any user can choose a name, so control characters must not reach the terminal.
    let text =
        |value: &Value| value.as_str().unwrap_or_default().replace(char::is_control, "\u{fffd}");
    let describe = |it: &Value| {
        let name = Some(text(&it["name"]))
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| text(&it["id"]));
        if name.is_empty() {
            "something".into()
        } else {
            format!("{} {name}", text(&it["type"]).replace('_', " "))
        }
    };
    let hops = answer["path"].as_array().into_iter().flatten().zip(1..);
    let path =
        String::from_iter(hops.map(|(hop, number)| {
            format!("{number:2}. {} {}\n", describe(hop), text(&hop["note"]))
        }));
    let blocker = &answer["blocked_by"];
    let why = || {
        format!(
            "{}.\n{}\n{}",
            describe(blocker),
            text(&blocker["message"]),
            text(&blocker["remedy"])
        )
    };
    let verdict = match (answer["reachable"] == true, answer["conclusive"] == true) {
        (true, true) => "Reachable.".into(),
        (true, false) => "Nothing in sight blocks it. The rest of the way is outside the cloud, or another project's.".into(),
        (false, true) => format!("Blocked by {}", why()),
        (false, false) => format!("Not known past {}", why()),
    };
    format!("{path}\n{verdict}")
}

impl Client {
    fn new() -> Result<Self> {
        let (service, token) = environment::client(|name| std::env::var(name).ok())?;
        Ok(match service.access {
            Access::Open(url) => Self::Direct(Http::new(&service.peer)?.into(), url, token),
            Access::Account(login, _) => Self::Account(Account::new(&login, &service.peer)?.into()),
        })
    }

    async fn call(&self, method: Method, path: &str, body: Option<&Value>) -> Result<Value> {
        let request = |http: &Http, url: &str| {
            let url = url.trim_end_matches('/').trim_end_matches("/v2.0");
            let request = http.request(method.clone(), &format!("{url}/v2.0/{path}"));
            body.into_iter().fold(request, RequestBuilder::json)
        };
        let response = match self {
            Self::Direct(http, url, token) => {
                let sign =
                    |it: RequestBuilder, token: &Secret| it.header("x-auth-token", token.expose());
                token.iter().fold(request(http, url), sign).send().await?
            }
            Self::Account(account) => {
                account
                    .send(|http, session| Ok(request(http, &account.endpoint(session, "network")?)))
                    .await?
            }
        };
        let (status, body) =
            (response.status(), response.json::<Value>().await.unwrap_or_default());
        match body["NeutronError"]["message"].as_str() {
            _ if status.is_success() => Ok(body),
            Some(message) => Err(message.into()),
            None => Err(format!("the API answers {status}").into()),
        }
    }

    async fn find(&self, name: &str) -> Result<Value> {
        if let Ok(id) = name.parse::<Uuid>() {
            return Ok(json!(id));
        }
        let query =
            url::form_urlencoded::Serializer::new(String::new()).append_pair("name", name).finish();
        let found = self.call(Method::GET, &format!("ports?fields=id&{query}"), None).await?;
        match found["ports"].as_array().map_or(&[][..], Vec::as_slice) {
            [port] => Ok(port["id"].clone()),
            [] => Err(format!("no port is named {name:?}").into()),
            _ => Err(format!("several ports are named {name:?}; use an id").into()),
        }
    }
}
