//! Reads Neutron's `api-paste.ini`, only to report middleware that a site has added to it, such as
//! auditing or a rate limit. nucleon cannot run Python's middleware.

use std::path::PathBuf;

use itertools::Itertools;

use super::files;
use super::reader::Reader;
use super::review::Unsupported;

/// The stages of Neutron's own pipelines, whose jobs nucleon does itself.
const STOCK: &[&str] = &[
    "authtoken",
    "catch_errors",
    "cors",
    "extensions",
    "healthcheck",
    "http_proxy_to_wsgi",
    "keystonecontext",
    "neutronapiapp_v2_0",
    "osprofiler",
    "request_id",
    "sizelimit",
];

pub fn review(reader: &Reader) -> Option<Unsupported> {
    let mut entries = reader.entries();
    let named = entries.find(|it| it.section == "default" && it.option == "api_paste_config");
    let name = PathBuf::from(named.map_or("api-paste.ini".into(), |entry| reader.expanded(entry)));
    // A relative name is looked for beside the configuration files.
    let folders = reader.entries().filter_map(|entry| entry.location.folder()).unique();
    let entries = folders.into_iter().find_map(|folder| files::parse(&folder.join(&name)).ok())?;
    let mut pipelines = entries.iter().filter(|it| it.section == "composite:neutronapi_v2_0");
    let pipeline = pipelines.find(|entry| entry.option == "keystone")?;
    let added = pipeline.value.split_whitespace().filter(|stage| !STOCK.contains(stage)).join(", ");
    (!added.is_empty()).then(|| Unsupported {
        option: "api_paste_config".into(),
        problem: format!("{}: the middleware {added:.200} is not supported", pipeline.location),
        effect: "Requests do not pass through it. A proxy in front of nucleon may do its job.",
    })
}
