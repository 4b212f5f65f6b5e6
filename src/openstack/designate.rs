//! Adds an address to a name in Designate or takes it away, with the PTR record that leads back.
//!
//! Neutron does this with the user's token, which is gone by the time that the outbox is sent. So our
//! account acts as the user's project, and finds only the zones that this project may use. Reverse
//! zones belong to our account's own project. Each step is safe to repeat.

use std::net::IpAddr;

use itertools::Itertools;
use reqwest::{Method, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::Error;
use super::service::{Reply, Service, query};
use crate::config::{self, ReverseZones};
use crate::model::DnsChange;
use crate::net;
use crate::types::dns;

const NAME: &str = "Designate";
/// The description of the record sets that nucleon makes. It adds addresses to no others.
const MARK: &str = "Published by the networking service.";

pub struct Designate {
    service: Service,
    reverse_zones: Option<ReverseZones>,
}

/// A zone, and the project as which to work in it. `None` is our account's own project.
struct Zone<'a> {
    id: Uuid,
    project: Option<&'a str>,
}

#[derive(Deserialize)]
struct RecordSet {
    id: Uuid,
    records: Vec<String>,
    description: Option<String>,
}

impl Designate {
    pub fn new(config: &config::Designate) -> Result<Self, net::Error> {
        let service = Service::designate(&config.service)?;
        Ok(Self { service, reverse_zones: config.reverse_zones.clone() })
    }

    /// Checks that our account may act for other projects, with a query that matches nothing.
    pub async fn probe(&self) -> Result<(), Error> {
        self.zone("probe.invalid.", Some(&Uuid::nil().simple().to_string())).await.map(drop)
    }

    /// Makes a change. [`Error::Declined`] means that it can never be made.
    pub async fn apply(&self, change: &DnsChange) -> Result<(), Error> {
        for project in &change.projects {
            if let Some(zone) = self.zone(&change.domain, Some(project)).await? {
                return match change.is_removal {
                    false => self.add(&zone, change).await,
                    true => self.remove(&zone, change).await,
                };
            }
        }
        Err(Error::Declined(format!("its project has no zone {}", change.domain)))
    }

    async fn add(&self, zone: &Zone<'_>, change: &DnsChange) -> Result<(), Error> {
        let (name, address) = (change.fqdn(), change.address);
        self.add_record(zone, &name, record_type(address), address.to_string(), true).await?;
        let Some(options) = &self.reverse_zones else { return Ok(()) };
        let zone_name = reverse_zone(address, options);
        let zone = match self.zone(&zone_name, None).await? {
            Some(zone) => zone,
            None => {
                let fallback = || format!("admin@{}", change.domain.trim_end_matches('.'));
                let email = options.email.clone().unwrap_or_else(fallback);
                let body = json!({"name": zone_name, "email": email});
                let made = self.request(Method::POST, "/zones", Some(&body), None).await?;
                Zone { id: parse(&made["id"])?, project: None }
            }
        };
        self.add_record(&zone, &(dns::reverse(address) + "."), "PTR", name, false).await
    }

    async fn remove(&self, zone: &Zone<'_>, change: &DnsChange) -> Result<(), Error> {
        let (name, address) = (change.fqdn(), change.address);
        if let Some(options) = &self.reverse_zones
            && let Some(zone) = self.zone(&reverse_zone(address, options), None).await?
        {
            self.remove_record(&zone, &(dns::reverse(address) + "."), "PTR", &name).await?;
        }
        self.remove_record(zone, &name, record_type(address), &address.to_string()).await
    }

    async fn add_record(
        &self,
        zone: &Zone<'_>,
        name: &str,
        kind: &str,
        record: String,
        may_join: bool,
    ) -> Result<(), Error> {
        match self.record_set(zone, name, kind).await? {
            None => {
                let body =
                    json!({"name": name, "type": kind, "records": [record], "description": MARK});
                let path = format!("/zones/{}/recordsets", zone.id);
                self.request(Method::POST, &path, Some(&body), zone.project).await.map(drop)
            }
            Some(set) if set.records.contains(&record) => Ok(()),
            Some(mut set) if may_join && set.description.as_deref() == Some(MARK) => {
                set.records.push(record);
                self.save(zone, set).await
            }
            Some(_) => Err(Error::Declined(format!("{name} already has another {kind} record"))),
        }
    }

    async fn remove_record(
        &self,
        zone: &Zone<'_>,
        name: &str,
        kind: &str,
        record: &str,
    ) -> Result<(), Error> {
        match self.record_set(zone, name, kind).await? {
            Some(mut set) if set.records.iter().any(|it| it == record) => {
                set.records.retain(|it| it != record);
                self.save(zone, set).await
            }
            _ => Ok(()),
        }
    }

    /// Stores a set's records, or deletes a set that has none left.
    async fn save(&self, zone: &Zone<'_>, set: RecordSet) -> Result<(), Error> {
        let path = format!("/zones/{}/recordsets/{}", zone.id, set.id);
        let (method, body) = match set.records.is_empty() {
            true => (Method::DELETE, None),
            false => (Method::PUT, Some(json!({"records": set.records}))),
        };
        self.request(method, &path, body.as_ref(), zone.project).await.map(drop)
    }

    async fn zone<'a>(
        &self,
        name: &str,
        project: Option<&'a str>,
    ) -> Result<Option<Zone<'a>>, Error> {
        let path = format!("/zones?{}", query(&[("name", name)]));
        let listing = self.request(Method::GET, &path, None, project).await?;
        let zones: Vec<Value> = parse(&listing["zones"])?;
        zones.first().map(|zone| Ok(Zone { id: parse(&zone["id"])?, project })).transpose()
    }

    async fn record_set(
        &self,
        zone: &Zone<'_>,
        name: &str,
        kind: &str,
    ) -> Result<Option<RecordSet>, Error> {
        let path =
            format!("/zones/{}/recordsets?{}", zone.id, query(&[("name", name), ("type", kind)]));
        let listing = self.request(Method::GET, &path, None, zone.project).await?;
        let sets: Vec<Value> = parse(&listing["recordsets"])?;
        match sets.first() {
            // Designate refuses a new set of that name until its name servers have dropped the old.
            Some(set) if set["action"] == "DELETE" => {
                Err(Error::Unavailable(NAME, StatusCode::CONFLICT))
            }
            set => set.map(parse).transpose(),
        }
    }

    async fn request(
        &self,
        method: Method,
        path: &str,
        body: Option<&Value>,
        project: Option<&str>,
    ) -> Result<Value, Error> {
        let mut headers = vec![("X-Designate-Edit-Managed-Records", "true".into())];
        headers.extend(project.map(|project| ("X-Auth-Sudo-Project-ID", project.to_owned())));
        let is_write = method != Method::GET;
        let Reply { status, body } = self.service.send_with(method, path, body, &headers).await?;
        match (status.as_u16(), body["type"].as_str()) {
            (200..300, _) => Ok(body),
            // Such as a name that its zone does not allow, or a project over its quota.
            (400 | 403 | 409 | 413, Some(kind)) if is_write => {
                Err(Error::Declined(format!("Designate answered {status}, {kind:?}")))
            }
            _ => Err(Error::Unavailable(NAME, status)),
        }
    }
}

fn parse<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, Error> {
    T::deserialize(value).map_err(|_| Error::Intercepted(NAME, StatusCode::OK))
}

fn record_type(address: IpAddr) -> &'static str {
    if address.is_ipv4() { "A" } else { "AAAA" }
}

/// The name of the zone that holds an address's PTR record.
fn reverse_zone(address: IpAddr, options: &ReverseZones) -> String {
    let host_labels = match address {
        IpAddr::V4(_) => (32 - options.ipv4_prefix) / 8,
        IpAddr::V6(_) => (128 - options.ipv6_prefix) / 4,
    };
    dns::reverse(address).split('.').skip(host_labels.into()).join(".") + "."
}
