//! Reads how nucleon's client commands reach the API, from `clouds.yaml` or from the `OS_` variables
//! of an `openrc` file.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Access, ClientOptions, Login, Service, Tls, clouds};
use crate::types::Secret;

/// Returns how to reach the networking service, and a token for that service if one is given. If a
/// `cloud` is named, only its password may come from a variable.
pub fn client(
    cloud: Option<&str>,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<(Service, Option<Secret>), String> {
    let settings = cloud.map(|name| clouds::read(name, &variable)).transpose()?;
    let get = |name: &str| {
        let name = format!("OS_{name}");
        let from_variable = || variable(&name).filter(|_| cloud.is_none() || name == "OS_PASSWORD");
        let from_file = settings.as_ref().and_then(|settings| settings.get(&name)).cloned();
        from_file.or_else(from_variable).filter(|value| !value.is_empty())
    };
    let require = |name: &str| {
        get(name).ok_or_else(|| match cloud {
            Some(cloud) => format!("the cloud {cloud:?} has no {}", name.to_lowercase()),
            None => format!(
                "OS_{name} is not set: source an openrc file, name a cloud with --os-cloud, or set \
                 OS_ENDPOINT and OS_TOKEN"
            ),
        })
    };
    let is = |name, word: &str| get(name).is_some_and(|value| value.eq_ignore_ascii_case(word));
    let file = |name| get(name).map(Into::into);
    let peer = ClientOptions {
        tls: Tls {
            ca: file("CACERT"),
            certificate: file("CERT"),
            key: file("KEY"),
            insecure: is("INSECURE", "true") || is("VERIFY", "false"),
        },
        timeout: Duration::from_secs(120),
        interface: get("INTERFACE").map_or("public".into(), |it| it.trim_end_matches("URL").into()),
        region: get("REGION_NAME"),
    };
    if let Some(url) = get("ENDPOINT") {
        return Ok((Service { peer, access: Access::Open(url) }, get("TOKEN").map(Into::into)));
    }
    let reference = |kind: &str, name: &str| -> Result<Value, String> {
        let domain_in = |prefix: &str| {
            let by_name = get(&format!("{prefix}DOMAIN_NAME")).map(|name| json!({"name": name}));
            by_name.or_else(|| Some(json!({"id": get(&format!("{prefix}DOMAIN_ID"))?})))
        };
        let domain = domain_in(&format!("{kind}_")).or_else(|| domain_in(""));
        let domain = domain
            .unwrap_or_else(|| json!({"id": get("DEFAULT_DOMAIN").unwrap_or("default".into())}));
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
