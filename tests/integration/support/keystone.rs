//! A stand-in for Keystone, on loopback. `make conformance` runs against the real one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::Router;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::nova::serve;
use super::{Client, merge};

#[derive(Default)]
pub struct Ledger {
    tokens: HashMap<String, Value>,
    /// The one token of nucleon's own that is accepted is `own-N`, for the last login N.
    pub logins: usize,
    pub validations: usize,
    pub is_down: bool,
    pub catalog: Vec<Value>,
    /// Every other project exists, though no list shows it.
    pub deleted_projects: Vec<String>,
}

pub struct Keystone {
    pub url: String,
    ledger: Arc<Mutex<Ledger>>,
    _runtime: Runtime,
}

impl Keystone {
    pub fn start() -> Self {
        let ledger = Arc::<Mutex<Ledger>>::default();
        let router = Router::new()
            .route("/v3/auth/tokens", post(log_in).get(validate).delete(revoke))
            .route("/v3/projects", get(async || json!({"projects": []}).to_string()))
            .route("/v3/projects/{id}", get(project));
        let (url, runtime) = serve(router.with_state(ledger.clone()));
        Self { url, ledger, _runtime: runtime }
    }

    /// The options of nucleon's account, under a section's heading.
    pub fn account(&self, section: &str) -> String {
        let url = &self.url;
        format!(
            "[{section}]\nauth_type = password\nauth_url = {url}\nusername = neutron\npassword = pa$word\nproject_name = service\n"
        )
    }

    pub fn options(&self) -> String {
        format!("[DEFAULT]\nauth_strategy = keystone\n{}", self.account("keystone_authtoken"))
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap()
    }

    /// Makes `name` a token with a role, and those that it implies, in a project.
    pub fn issue(&self, name: &str, role: &str, project: &str, extra: Value) {
        let ladder = ["admin", "manager", "member", "reader"];
        let implied = ladder.into_iter().skip_while(|other| *other != role).skip(1);
        let roles =
            Vec::from_iter([role].into_iter().chain(implied).map(|name| json!({"name": name})));
        let token = json!({"user": {"id": name}, "project": {"id": project}, "roles": roles, "expires_at": FAR});
        self.ledger().tokens.insert(name.into(), merge(token, extra));
    }

    pub fn revoke(&self, name: &str) {
        self.ledger().tokens.remove(name);
    }

    /// A client with the token `ROLE@PROJECT`.
    pub fn client(&self, base: &Client, who: &str) -> Client {
        let (role, project) = who.split_once('@').unwrap();
        self.issue(who, role, project, json!({}));
        base.with("x-auth-token", who)
    }
}

const FAR: &str = "2999-01-01T00:00:00.000000Z";

async fn log_in(State(ledger): State<Arc<Mutex<Ledger>>>, body: String) -> Response {
    let (mut ledger, body) =
        (ledger.lock().unwrap(), serde_json::from_str::<Value>(&body).unwrap());
    if ledger.is_down {
        return StatusCode::BAD_GATEWAY.into_response();
    }
    if body["auth"]["identity"]["password"]["user"]["password"] != "pa$word" {
        return StatusCode::UNAUTHORIZED.into_response();
    }
    ledger.logins += 1;
    let token = json!({"token": {"expires_at": FAR, "catalog": ledger.catalog}});
    (
        StatusCode::CREATED,
        [("x-subject-token", format!("own-{}", ledger.logins))],
        token.to_string(),
    )
        .into_response()
}

async fn validate(
    State(ledger): State<Arc<Mutex<Ledger>>>,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    let mut ledger = ledger.lock().unwrap();
    ledger.validations += 1;
    let is_usable = |token: &&Value| {
        (token["expires_at"] == FAR || uri.query().unwrap().contains("allow_expired=1"))
            && headers.contains_key("openstack-identity-access-rules")
    };
    match ledger.tokens.get(headers["x-subject-token"].to_str().unwrap()).filter(is_usable) {
        _ if ledger.is_down => StatusCode::BAD_GATEWAY.into_response(),
        _ if headers["x-auth-token"] != format!("own-{}", ledger.logins) => {
            StatusCode::UNAUTHORIZED.into_response()
        }
        Some(token) => json!({"token": token}).to_string().into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn revoke(State(ledger): State<Arc<Mutex<Ledger>>>, headers: HeaderMap) -> StatusCode {
    ledger.lock().unwrap().tokens.remove(headers["x-subject-token"].to_str().unwrap());
    StatusCode::NO_CONTENT
}

async fn project(State(ledger): State<Arc<Mutex<Ledger>>>, Path(id): Path<String>) -> Response {
    match ledger.lock().unwrap().deleted_projects.contains(&id) {
        true => StatusCode::NOT_FOUND.into_response(),
        false => json!({"project": {"id": id, "name": id}}).to_string().into_response(),
    }
}
