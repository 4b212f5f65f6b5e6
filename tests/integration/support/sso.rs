//! The oVirt engine's SSO service and user API, on loopback.
//!
//! Every user's password is `secret`, and their token is `token-of-USER`. Those whose names start
//! with `net` are in the group NetAdmin and have the network administrator's role.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

/// `ovirt-provider-ovn:s3cr%t$x`, in Base64.
const CLIENT: &str = "Basic b3ZpcnQtcHJvdmlkZXItb3ZuOnMzY3IldCR4";
const GROUP_NAME: &str =
    "AAA_AUTHZ_GROUP_NAME;java.lang.String;0eebe54f-b429-44f3-aa80-4704cbb16835";

#[derive(Default)]
struct Engine {
    logins: usize,
    /// Every reply, while it is set. With the status 0 there is none.
    fault: Option<(u16, Value)>,
}

pub struct Sso {
    pub url: String,
    engine: Arc<Mutex<Engine>>,
    _runtime: Runtime,
}

impl Sso {
    pub fn start() -> Self {
        let engine = Arc::<Mutex<Engine>>::default();
        let (url, runtime) =
            super::nova::serve(Router::new().fallback(serve).with_state(engine.clone()));
        Self { url, engine, _runtime: runtime }
    }

    /// The section that engine-setup writes.
    pub fn options(&self) -> String {
        format!("[OVIRT]\novirt-host={}\novirt-sso-client-secret=s3cr%%t$x\n", self.url)
    }

    pub fn fail(&self, fault: Option<(u16, Value)>) {
        self.engine.lock().unwrap().fault = fault;
    }

    pub fn logins(&self) -> usize {
        self.engine.lock().unwrap().logins
    }
}

async fn serve(State(engine): State<Arc<Mutex<Engine>>>, request: Request) -> (StatusCode, String) {
    let (parts, body) = request.into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
    let form = [&body[..], parts.uri.query().unwrap_or_default().as_bytes()]
        .map(url::form_urlencoded::parse);
    let form = form.into_iter().flat_map(|pairs| pairs.into_owned()).collect();
    let authorization =
        parts.headers.get("authorization").map_or("", |value| value.to_str().unwrap());
    let fault = {
        let mut engine = engine.lock().unwrap();
        engine.logins += usize::from(parts.uri.path().ends_with("/token"));
        engine.fault.clone()
    };
    match fault.unwrap_or_else(|| answer(parts.uri.path(), authorization, &form)) {
        (0, _) => std::future::pending().await,
        (status, body) => (StatusCode::from_u16(status).unwrap(), body.to_string()),
    }
}

fn answer(path: &str, authorization: &str, form: &HashMap<String, String>) -> (u16, Value) {
    let field = |name: &str| form.get(name).map_or("", String::as_str);
    let token = authorization.strip_prefix("Bearer ").unwrap_or(field("token"));
    let user = token.strip_prefix("token-of-");
    let is_admin = user.is_some_and(|user| user.starts_with("net"));
    let list = |items: Value| json!(["java.util.ArrayList", items]);
    let reply = match (path.strip_prefix("/ovirt-engine").unwrap_or_default(), user) {
        ("/sso/oauth/token", _)
            if field("password") == "secret" && field("grant_type") == "password" =>
        {
            json!({"access_token": format!("token-of-{}", field("username")), "token_type": "bearer", "exp": "1"})
        }
        ("/sso/oauth/token", _) => {
            return (
                400,
                json!({"error_code": "access_denied", "error": "Cannot authenticate user."}),
            );
        }
        ("/sso/oauth/token-info", _) if authorization != CLIENT => {
            return (400, json!({"error": "unauthorized_client"}));
        }
        ("/sso/oauth/token-info", _) if field("query_type") == "profile-list" => {
            let profile = |name: &str| json!(["java.util.HashMap", {"authn_name": name, "authz_name": format!("{name}-authz")}]);
            json!({"result": list(json!([profile("ldap"), profile("internal")]))})
        }
        ("/sso/oauth/token-info", None) => {
            return (400, json!({"error": "invalid_grant", "error_description": "Expired."}));
        }
        ("/sso/oauth/token-info", Some(user)) => {
            let group = json!(["org.ovirt.engine.api.extensions.ExtMap", {GROUP_NAME: if is_admin { "NetAdmin" } else { "Users" }}]);
            let details = json!(["java.util.HashMap", {"principal_id": "z1", "group_ids": list(json!([group]))}]);
            json!({"active": user != "inactive", "user_id": user, "ovirt": details})
        }
        ("/api/users", Some(user)) if field("search") == format!("usrname={user}-authz") => {
            let entry =
                |id, href| json!({"domain_entry_id": id, "link": [{"rel": "roles", "href": href}]});
            json!({"user": [entry("00", "/namesake"), entry("7A31", "/ovirt-engine/api/users/1/roles")]})
        }
        ("/api/users", _) => json!({}),
        ("/api/users/1/roles", _) => {
            json!({"role": [{"id": if is_admin { "def00005-0000-0000-0000-def000000005" } else { "other" }}]})
        }
        _ => return (404, Value::Null),
    };
    (200, reply)
}
