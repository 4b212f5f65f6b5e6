//! Publishes each segment for Nova's scheduler: as a host aggregate in Nova, and as a resource
//! provider in Placement that has the segment's id, its addresses, and that aggregate.
//!
//! The aggregate is made first and deleted last, so Nova's list of aggregates names every segment
//! that may have left something behind. Each step is safe to repeat.
//!
//! Neutron, or a nucleon with another store, gives its aggregates the same names. So our aggregates
//! carry the store's id in their metadata, and no other aggregate is ever deleted.

use std::collections::{BTreeMap, BTreeSet};

use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::service::Service;
use super::{Error, Placement};
use crate::kinds::Segment;
use crate::kinds::segment::inventory::Inventory;
use crate::types::Id;
use crate::{config, net};

/// The prefix that, with a segment's id, is Neutron's name for the aggregate and the provider.
const NAME: &str = "Neutron segment id ";
const ADDRESSES: &str = "IPV4_ADDRESS";
/// The key in an aggregate's metadata that holds the id of the store which has its segment.
const OWNER: &str = "nucleon:store";

pub struct Scheduler {
    nova: Service,
    placement: Placement,
}

#[derive(Deserialize)]
pub struct Aggregate {
    id: u64,
    uuid: Uuid,
    name: String,
    #[serde(default)]
    hosts: BTreeSet<String>,
    #[serde(default)]
    metadata: BTreeMap<String, Value>,
}

impl Aggregate {
    pub fn belongs_to(&self, store: Uuid) -> bool {
        self.metadata.get(OWNER) == Some(&json!(store))
    }

    fn action_path(&self) -> String {
        format!("/os-aggregates/{}/action", self.id)
    }
}

impl Scheduler {
    pub fn new(nova: &config::Nova, placement: &config::Service) -> Result<Self, net::Error> {
        // From microversion 2.41 on, an aggregate shows its UUID.
        let nova = Service::nova(&nova.service, "2.41")?;
        Ok(Self { nova, placement: Placement::new(placement)? })
    }

    /// The aggregates that are named after a segment, whoever made them.
    pub async fn aggregates(&self) -> Result<BTreeMap<Id<Segment>, Aggregate>, Error> {
        #[derive(Deserialize)]
        struct Listing {
            aggregates: Vec<Aggregate>,
        }
        let listing: Listing = self.nova.call(Method::GET, "/os-aggregates", None).await?;
        let of_segment = |it: Aggregate| Some((it.name.strip_prefix(NAME)?.parse().ok()?, it));
        Ok(listing.aggregates.into_iter().filter_map(of_segment).collect())
    }

    pub async fn publish(
        &self,
        store: Uuid,
        segment: Id<Segment>,
        inventory: &Inventory,
        aggregate: Option<Aggregate>,
    ) -> Result<(), Error> {
        #[derive(Deserialize)]
        struct Created {
            aggregate: Aggregate,
        }
        let name = format!("{NAME}{segment}");
        let aggregate = match aggregate {
            Some(aggregate) => aggregate,
            None => {
                let body = json!({"aggregate": {"name": name}});
                self.nova
                    .call::<Created>(Method::POST, "/os-aggregates", Some(&body))
                    .await?
                    .aggregate
            }
        };
        if !aggregate.belongs_to(store) {
            let mark = json!({"set_metadata": {"metadata": {OWNER: store}}});
            self.nova.ask(Method::POST, &aggregate.action_path(), Some(&mark), &[]).await?;
        }
        self.placement.ensure(json!({"uuid": segment, "name": name})).await?;
        self.placement.set(segment.uuid(), "aggregates", json!([aggregate.uuid])).await?;
        let addresses = json!({
            "total": inventory.total, "reserved": inventory.reserved,
            "min_unit": 1, "max_unit": 1, "step_size": 1, "allocation_ratio": 1.0,
        });
        self.placement.set(segment.uuid(), "inventories", json!({ADDRESSES: addresses})).await?;
        self.set_hosts(&aggregate, &inventory.hosts).await
    }

    pub async fn withdraw(&self, segment: Id<Segment>, aggregate: &Aggregate) -> Result<(), Error> {
        let gone = [StatusCode::NOT_FOUND];
        self.placement.delete(segment.uuid()).await?;
        self.set_hosts(aggregate, &BTreeSet::new()).await?;
        self.nova
            .ask(Method::DELETE, &format!("/os-aggregates/{}", aggregate.id), None, &gone)
            .await
    }

    /// Makes `hosts` the aggregate's hosts. A 404 is harmless: Nova does not know a host that runs
    /// no servers, such as a gateway.
    async fn set_hosts(
        &self,
        aggregate: &Aggregate,
        hosts: &BTreeSet<String>,
    ) -> Result<(), Error> {
        let path = aggregate.action_path();
        let additions = hosts.difference(&aggregate.hosts).map(|host| ("add_host", host));
        let removals = aggregate.hosts.difference(hosts).map(|host| ("remove_host", host));
        for (action, host) in Vec::from_iter(additions.chain(removals)) {
            let harmless = [StatusCode::NOT_FOUND, StatusCode::CONFLICT];
            let body = json!({action: {"host": host}});
            self.nova.ask(Method::POST, &path, Some(&body), &harmless).await?;
        }
        Ok(())
    }
}
