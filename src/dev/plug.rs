//! Does for one port what Nova would do: binds the port through the API, and gives it an interface.

use std::io::{Write, stdout};
use std::path::Path;
use std::time::Duration;

use reqwest::{Client, Method};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::folder::Folder;
use super::{ADMIN, Error, HOST, process};
use crate::kinds::port::Status;
use crate::types::{Mac, Word};

const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Deserialize)]
struct Port {
    id: Uuid,
    mac_address: Mac,
    status: Status,
    admin_state_up: bool,
    #[serde(rename = "binding:vif_type")]
    vif_type: String,
}

struct Cloud {
    folder: Folder,
    http: Client,
    url: String,
    token: String,
}

pub async fn plug(dir: &Path, name: &str) -> Result<(), Error> {
    let cloud = Cloud::log_in(dir).await?;
    let id = cloud.find(name).await?.id;
    let bind = json!({"port": {"binding:host_id": HOST}});
    cloud.call(Method::PUT, &format!("ports/{id}"), Some(bind)).await?;
    let port = cloud.find(&id.to_string()).await?;
    if port.vif_type != "ovs" {
        return Err(Error::Other(format!(
            "{HOST} cannot bind {name}: it has normal ports and physnet1 only"
        )));
    }
    let (tap, mac) = (tap(id), port.mac_address);
    cloud
        .vsctl(&format!(
            "--may-exist add-port br-int {tap} -- set Interface {tap} type=dummy \
             external_ids:iface-id={id} external_ids:attached-mac=\"{mac}\""
        ))
        .await?;
    cloud
        .await_status(name, id, if port.admin_state_up { Status::Active } else { Status::Down })
        .await
}

pub async fn unplug(dir: &Path, name: &str) -> Result<(), Error> {
    let cloud = Cloud::log_in(dir).await?;
    let id = cloud.find(name).await?.id;
    cloud.vsctl(&format!("--if-exists del-port br-int {}", tap(id))).await?;
    cloud.await_status(name, id, Status::Down).await
}

/// The name that Nova gives a port's interface.
fn tap(port: Uuid) -> String {
    format!("tap{:.11}", port.to_string())
}

impl Cloud {
    async fn log_in(dir: &Path) -> Result<Self, Error> {
        let folder = Folder::at(dir)?;
        let access = folder.access()?;
        let user = json!({"name": ADMIN, "password": access.password});
        let identity = json!({"methods": ["password"], "password": {"user": user}});
        let login = json!({"auth": {"identity": identity, "scope": {"project": {"name": ADMIN}}}});
        let http = Client::builder().no_proxy().timeout(TIMEOUT).build()?;
        let response =
            http.post(format!("{}/v3/auth/tokens", access.url)).json(&login).send().await?;
        let token = response.headers().get("x-subject-token").and_then(|token| token.to_str().ok());
        Ok(Self { token: token.unwrap_or_default().into(), folder, http, url: access.url })
    }

    async fn call(&self, method: Method, path: &str, body: Option<Value>) -> Result<Value, Error> {
        let request = self.http.request(method, format!("{}/v2.0/{path}", self.url));
        let request = request.header("x-auth-token", &self.token);
        let response = body.iter().fold(request, |request, body| request.json(body)).send().await?;
        match response.status() {
            status if status.is_success() => Ok(response.json().await?),
            status => {
                Err(Error::Other(format!("the API answered {status}: {}", response.text().await?)))
            }
        }
    }

    async fn find(&self, name: &str) -> Result<Port, Error> {
        for key in ["id", "name"] {
            let query = url::form_urlencoded::Serializer::new(String::new())
                .append_pair(key, name)
                .finish();
            let ports =
                self.call(Method::GET, &format!("ports?{query}"), None).await?["ports"].take();
            let mut ports: Vec<Port> =
                serde_json::from_value(ports).map_err(std::io::Error::from)?;
            match ports.pop() {
                Some(port) if ports.is_empty() => return Ok(port),
                Some(_) => {
                    return Err(Error::Other(format!("several ports are named {name}; use an id")));
                }
                None => {}
            }
        }
        Err(Error::Other(format!("no port has the name or id {name}")))
    }

    async fn vsctl(&self, command: &str) -> Result<(), Error> {
        let args =
            ["--db=unix:ovs.sock", "--timeout=30"].into_iter().chain(command.split_whitespace());
        process::run(&self.folder, "ovs-vsctl", &Vec::from_iter(args)).await.map(drop)
    }

    async fn await_status(&self, name: &str, id: Uuid, status: Status) -> Result<(), Error> {
        let deadline = Instant::now() + TIMEOUT;
        while self.find(&id.to_string()).await?.status != status {
            if Instant::now() > deadline {
                let logs = self.folder.path("log");
                return Err(Error::Other(format!(
                    "{name} is not {}; see {}",
                    status.word(),
                    logs.display()
                )));
            }
            sleep(Duration::from_millis(20)).await;
        }
        Ok(writeln!(stdout(), "{name} is {}", status.word())?)
    }
}
