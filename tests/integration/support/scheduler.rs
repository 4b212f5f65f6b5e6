//! Nova's aggregates and Placement's resource providers, on loopback.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::State;
use axum::http::{Method, StatusCode, Uri};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::nova::{fault, serve};
use super::{items, text};

#[derive(Default)]
pub struct Books {
    /// By id.
    pub aggregates: BTreeMap<String, Value>,
    /// By UUID.
    pub providers: BTreeMap<String, Value>,
    pub is_down: bool,
    /// The requests that were answered 503.
    pub refusals: usize,
    serial: u64,
}

pub struct Scheduler {
    url: String,
    pub books: Arc<Mutex<Books>>,
    _runtime: Runtime,
}

impl Scheduler {
    pub fn start() -> Self {
        let books = Arc::new(Mutex::new(Books::default()));
        let (url, runtime) = serve(Router::new().fallback(answer).with_state(books.clone()));
        Self { url, books, _runtime: runtime }
    }

    pub fn options(&self) -> String {
        let section = |name| format!("[{name}]\nauth_type = none\nendpoint = {}\n", self.url);
        section("nova") + &section("placement")
    }

    /// What Nova's scheduler would find for a segment: its hosts, and its total and reserved
    /// addresses. Null until the provider is in the aggregate.
    pub fn view(&self, segment: &Value) -> Value {
        let books = self.books.lock().unwrap();
        let provider = books.providers.get(text(&segment["id"])).unwrap_or(&Value::Null);
        let addresses = &provider["inventories"]["IPV4_ADDRESS"];
        let mut aggregates = books.aggregates.values();
        match aggregates.find(|aggregate| aggregate["uuid"] == provider["aggregates"][0]) {
            Some(it) => json!([it["hosts"], addresses["total"], addresses["reserved"]]),
            None => Value::Null,
        }
    }
}

async fn answer(
    State(books): State<Arc<Mutex<Books>>>,
    method: Method,
    uri: Uri,
    body: String,
) -> (StatusCode, String) {
    let body = serde_json::from_str(&body).unwrap_or_default();
    let path = Vec::from_iter(uri.path().split('/').skip(1));
    let (status, reply) = books.lock().unwrap().answer(method.as_str(), &path, body);
    (StatusCode::from_u16(status).unwrap(), reply.to_string())
}

impl Books {
    fn answer(&mut self, method: &str, path: &[&str], body: Value) -> (u16, Value) {
        const GENERATION: &str = "resource_provider_generation";
        self.serial += 1;
        self.refusals += usize::from(self.is_down);
        let status = match (method, path) {
            _ if self.is_down => 503,
            ("POST", ["os-server-external-events"]) => 200,
            ("GET", ["os-aggregates"]) => {
                return (200, json!({"aggregates": Vec::from_iter(self.aggregates.values())}));
            }
            ("POST", ["os-aggregates"]) => {
                let (id, uuid, name) =
                    (self.serial, uuid::Uuid::new_v4(), &body["aggregate"]["name"]);
                let aggregate = json!({"id": id, "uuid": uuid, "name": name, "hosts": []});
                self.aggregates.insert(id.to_string(), aggregate.clone());
                return (200, json!({"aggregate": aggregate}));
            }
            ("POST", ["os-aggregates", id, "action"]) if body["set_metadata"].is_object() => {
                self.aggregates.get_mut(*id).unwrap()["metadata"] =
                    body["set_metadata"]["metadata"].clone();
                200
            }
            ("POST", ["os-aggregates", id, "action"]) => {
                let hosts = self.aggregates.get_mut(*id).unwrap()["hosts"].as_array_mut().unwrap();
                hosts.retain(|host| *host != body["remove_host"]["host"]);
                hosts.extend(body["add_host"].get("host").cloned());
                200
            }
            ("DELETE", ["os-aggregates", id])
                if !items(&self.aggregates[*id]["hosts"]).is_empty() =>
            {
                400
            }
            ("DELETE", ["os-aggregates", id]) => self.aggregates.remove(*id).map_or(404, |_| 200),
            ("POST", ["resource_providers"])
                if self.providers.contains_key(text(&body["uuid"])) =>
            {
                409
            }
            ("POST", ["resource_providers"]) => {
                self.providers.insert(text(&body["uuid"]).into(), json!({GENERATION: 0}));
                200
            }
            ("GET", ["resource_providers", uuid, _]) => {
                return (200, self.providers[*uuid].clone());
            }
            ("PUT", ["resource_providers", uuid, _])
                if self.providers[*uuid][GENERATION] != body[GENERATION] =>
            {
                409
            }
            ("PUT", ["resource_providers", uuid, part]) => {
                let provider = self.providers.get_mut(*uuid).unwrap();
                provider[*part] = body[*part].clone();
                provider[GENERATION] = self.serial.into();
                200
            }
            ("DELETE", ["resource_providers", uuid]) => {
                self.providers.remove(*uuid).map_or(404, |_| 204)
            }
            _ => 404,
        };
        let reply = match (status, path) {
            (..400, _) => json!({}),
            (_, ["resource_providers", ..]) => json!({"errors": [{"status": status}]}),
            _ => fault(status),
        };
        (status, reply)
    }
}
