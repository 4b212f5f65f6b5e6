//! Puts a namespace's interface on the integration bridge, and takes it off.

use std::time::{Duration, Instant};

use tokio::time::sleep;
use uuid::Uuid;

use super::namespace::NamespaceSpec;
use crate::agent::host::METADATA_KEY;
use crate::agent::{Api, Result};
use crate::ovsdb::{Condition, Datum, Mutation, Operation};

const IDS: &str = "external_ids";
const DETACH_TIMEOUT: Duration = Duration::from_secs(2);

fn named(name: &str) -> Vec<Condition> {
    vec![Condition("name", "==", name.into())]
}

/// Adds a namespace's outer interface to the bridge. This function is idempotent.
pub async fn attach(api: &Api, spec: &NamespaceSpec, name: &str) -> Result {
    let (bridge, network) = (&spec.bridge, spec.network.to_string());
    let keys = [("iface-id", spec.port.as_str()), (METADATA_KEY, &network)];
    let (interface_row, port_row) = (Uuid::new_v4(), Uuid::new_v4());
    let add = vec![
        Operation::forbid("Interface", named(name)),
        Operation::require("Bridge", named(bridge)),
        Operation::Insert {
            table: "Interface",
            uuid: interface_row,
            row: [("name", name.into()), (IDS, Datum::map(keys))].into(),
        },
        Operation::Insert {
            table: "Port",
            uuid: port_row,
            row: [("name", name.into()), ("interfaces", interface_row.into())].into(),
        },
        Operation::Mutate {
            table: "Bridge",
            r#where: named(bridge),
            mutations: vec![Mutation("ports", "insert", port_row.into())],
        },
    ];
    match api.transact(add).await? {
        Ok(()) => Ok(()),
        Err(refusal) if refusal.index == 0 => {
            let mutations = keys.map(|(key, value)| Mutation::set_key(IDS, key, value)).concat();
            Ok(api
                .transact(vec![Operation::Mutate {
                    table: "Interface",
                    r#where: named(name),
                    mutations,
                }])
                .await??)
        }
        Err(refusal) if refusal.index == 1 => Err(format!("there is no bridge {bridge}").into()),
        Err(refusal) => Err(refusal.into()),
    }
}

/// Takes an interface off its bridge. Returns once the bridge has released the device, so that a
/// new device can take the name.
pub async fn detach(api: &Api, name: &str) -> Result {
    let view = api.view();
    let Some(interface) = view.host.interfaces.get(name) else { return Ok(()) };
    let mutations = vec![Mutation("ports", "delete", interface.port_row.into())];
    api.transact(vec![Operation::Mutate { table: "Bridge", r#where: Vec::new(), mutations }])
        .await??;
    let is_held = async || {
        let ports = api.bridge(&interface.bridge).port_counters().await.unwrap_or_default();
        ports.keys().any(|&number| i64::from(number) == interface.ofport)
    };
    let start = Instant::now();
    while is_held().await && start.elapsed() < DETACH_TIMEOUT {
        sleep(Duration::from_millis(20)).await;
    }
    Ok(())
}
