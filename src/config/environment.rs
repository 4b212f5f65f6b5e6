//! Reads how nucleon's client commands reach the API from the `OS_` variables of an `openrc` file.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Access, ClientOptions, Login, Service, Tls};
use crate::types::Secret;

/// Returns how to reach the networking service, and a token for that service if one is given.
pub fn client(
    variable: impl Fn(&str) -> Option<String>,
) -> Result<(Service, Option<Secret>), String> {
    let get = |name: &str| variable(&format!("OS_{name}")).filter(|value| !value.is_empty());
    let require = |name: &str| {
        get(name).ok_or_else(|| {
            format!("OS_{name} is not set: source an openrc file, or set OS_ENDPOINT and OS_TOKEN")
        })
    };
    let file = |name| get(name).map(Into::into);
    let peer = ClientOptions {
        tls: Tls {
            ca: file("CACERT"),
            certificate: file("CERT"),
            key: file("KEY"),
            insecure: false,
        },
        timeout: Duration::from_secs(30),
        interface: get("INTERFACE").map_or("public".into(), |it| it.trim_end_matches("URL").into()),
        region: get("REGION_NAME"),
    };
    if let Some(url) = get("ENDPOINT") {
        return Ok((Service { peer, access: Access::Open(url) }, get("TOKEN").map(Into::into)));
    }
    let reference = |kind: &str, name: &str| -> Result<Value, String> {
        let domain = match get(&format!("{kind}_DOMAIN_NAME")) {
            Some(name) => json!({"name": name}),
            None => json!({"id": get(&format!("{kind}_DOMAIN_ID")).unwrap_or("default".into())}),
        };
        match get(&format!("{kind}_ID")) {
            Some(id) => Ok(json!({"id": id})),
            None => Ok(json!({"name": require(name)?, "domain": domain})),
        }
    };
    let url = require("AUTH_URL")?;
    let login = match get("APPLICATION_CREDENTIAL_ID") {
        Some(id) => Login::by_credential(
            &url,
            json!({"id": id}),
            &require("APPLICATION_CREDENTIAL_SECRET")?.into(),
        ),
        None => {
            let (user, project) =
                (reference("USER", "USERNAME")?, reference("PROJECT", "PROJECT_NAME")?);
            Login::by_password(
                &url,
                user,
                &require("PASSWORD")?.into(),
                json!({"project": project}),
            )
        }
    };
    Ok((Service { peer, access: Access::Account(login, None) }, None))
}
