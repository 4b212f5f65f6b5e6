//! A client of Placement, and the resource providers that stand for each host's bandwidth.
//!
//! Under a hypervisor's provider there is one for its ovn-controller, and under that one for each
//! device. Their names and UUIDs are those that Neutron gives, so an adopted cloud's claims stay.

use std::collections::{BTreeMap, BTreeSet};

use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::{Uuid, uuid};

use super::Error;
use super::service::{Service, query};
use crate::kinds::agent::bandwidth::Device;
use crate::kinds::port::VnicType;
use crate::model::AgentType;
use crate::types::{Word, placement};
use crate::{config, net};

/// The namespace of the UUIDs of the providers of Neutron's OVN driver.
const NAMESPACE: Uuid = uuid!("5533233b-800c-11eb-b1f4-000056b2f5b8");

pub struct Placement(Service);

#[derive(Deserialize)]
struct Provider {
    uuid: Uuid,
    name: String,
    parent_provider_uuid: Option<Uuid>,
}

impl Placement {
    pub fn new(config: &config::Service) -> Result<Self, net::Error> {
        Service::placement(config).map(Self)
    }

    /// Checks that our account may report to Placement, with a query that matches nothing.
    pub async fn probe(&self) -> Result<(), Error> {
        self.providers("uuid", &Uuid::nil().to_string()).await.map(drop)
    }

    /// Creates a resource provider, unless it exists.
    pub(super) async fn ensure(&self, provider: Value) -> Result<(), Error> {
        self.0
            .ask(Method::POST, "/resource_providers", Some(&provider), &[StatusCode::CONFLICT])
            .await
    }

    pub(super) async fn delete(&self, provider: Uuid) -> Result<(), Error> {
        let path = format!("/resource_providers/{provider}");
        self.0.ask(Method::DELETE, &path, None, &[StatusCode::NOT_FOUND]).await
    }

    /// Replaces a provider's aggregates, traits or inventories, at the generation just read.
    pub(super) async fn set(&self, provider: Uuid, part: &str, wanted: Value) -> Result<(), Error> {
        let path = format!("/resource_providers/{provider}/{part}");
        let mut current: Value = self.0.call(Method::GET, &path, None).await?;
        if let Some(Value::Array(items)) = current.get_mut(part) {
            items.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
        }
        if current[part] == wanted {
            return Ok(());
        }
        let generation = "resource_provider_generation";
        let body = json!({part: wanted, generation: current[generation]});
        self.0.ask(Method::PUT, &path, Some(&body), &[]).await
    }

    /// Makes `devices` the devices of a hypervisor. Returns false, with nothing done, if Nova has
    /// yet to report that hypervisor.
    pub async fn report_bandwidth(
        &self,
        hypervisor: &str,
        devices: &BTreeMap<String, Device>,
    ) -> Result<bool, Error> {
        let Some(root) = self.providers("name", hypervisor).await?.pop() else { return Ok(false) };
        let vnic_traits = VnicType::OF_OVN.map(|it| placement::vnic_trait(it.word()));
        let agent = Uuid::new_v5(&NAMESPACE, hypervisor.as_bytes());
        let agent_name = format!("{hypervisor}:{}", AgentType::Controller.word());
        self.ensure(json!({"uuid": agent, "name": agent_name, "parent_provider_uuid": root.uuid}))
            .await?;
        self.set_traits(agent, vnic_traits.iter().collect()).await?;

        let uuid_of =
            |device: &str| Uuid::new_v5(&NAMESPACE, format!("{hypervisor}:{device}").as_bytes());
        for (name, device) in devices {
            let (uuid, name) = (uuid_of(name), format!("{agent_name}:{name}"));
            self.ensure(json!({"uuid": uuid, "name": name, "parent_provider_uuid": agent})).await?;
            self.set_traits(uuid, vnic_traits.iter().chain(&device.network_traits).collect())
                .await?;
            self.set(uuid, "inventories", device.inventories.clone().into()).await?;
        }
        for provider in self.providers("in_tree", &agent.to_string()).await? {
            let device = provider.name.strip_prefix(&format!("{agent_name}:")).unwrap_or_default();
            let is_ours =
                provider.parent_provider_uuid == Some(agent) && provider.uuid == uuid_of(device);
            if is_ours && !devices.contains_key(device) {
                self.delete(provider.uuid).await?;
            }
        }
        Ok(true)
    }

    async fn set_traits(&self, provider: Uuid, traits: BTreeSet<&String>) -> Result<(), Error> {
        let path = format!("/resource_providers/{provider}/traits");
        let current: Value = self.0.call(Method::GET, &path, None).await?;
        let is_set =
            |name: &str| current["traits"].as_array().is_some_and(|it| it.contains(&name.into()));
        for name in &traits {
            if !is_set(name) {
                self.0.ask(Method::PUT, &format!("/traits/{name}"), None, &[]).await?;
            }
        }
        self.set(provider, "traits", json!(traits)).await
    }

    async fn providers(&self, filter: &str, value: &str) -> Result<Vec<Provider>, Error> {
        #[derive(Deserialize)]
        struct Listing {
            resource_providers: Vec<Provider>,
        }
        let path = format!("/resource_providers?{}", query(&[(filter, value)]));
        Ok(self.0.call::<Listing>(Method::GET, &path, None).await?.resource_providers)
    }
}
