//! The VDSM hooks of an oVirt host.
//!
//! VDSM names a file in the environment, which a hook may rewrite in place. It logs what a hook
//! prints to standard error, and at a `before_` point a failure stops what it was about to do.

pub mod device;
pub mod domain;
mod networks;
mod switch;

use std::collections::BTreeMap;
use std::io::{self, Write, stderr};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::{env, fs};

use clap::ValueEnum;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value, json};

use crate::telemetry::Chain;
use switch::Switch;

/// What the engine calls this kind of provider.
const PLUGIN: &str = "OVIRT_PROVIDER_OVN";

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Point {
    /// Attach a provider's NIC to the integration bridge
    BeforeDeviceCreate,
    /// The same, for a running VM
    BeforeNicHotplug,
    /// Report each provider NIC that is not on that bridge with its port's id
    AfterVmStart,
    /// Tell the engine this host's chassis id
    AfterGetCaps,
    /// Add the state and counters of OVN's ports
    AfterGetStats,
    /// Refuse to remove or take over OVN's bridge or ports
    BeforeNetworkSetup,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is not set in the environment; VDSM sets it")]
    Unset(&'static str),
    #[error("cannot use {}", .0.display())]
    File(PathBuf, #[source] io::Error),
    #[error("VDSM's XML cannot be read")]
    Xml(#[from] roxmltree::Error),
    #[error("VDSM's JSON cannot be read")]
    Json(#[from] serde_json::Error),
    #[error("cannot ask Open vSwitch: {0}")]
    Switch(String),
    #[error("{0}")]
    Refused(String),
}

pub async fn run(point: Point) -> Result<(), Error> {
    match point {
        Point::BeforeDeviceCreate | Point::BeforeNicHotplug => attach().await,
        Point::AfterVmStart => domain::check(&Data::read(Data::XML)?.text).await,
        Point::AfterGetCaps => harmlessly(report_chassis().await),
        Point::AfterGetStats => harmlessly(report_ports().await),
        Point::BeforeNetworkSetup => {
            let request = serde_json::from_str(&Data::read(Data::JSON)?.text)?;
            networks::check(&request, &Switch::read().await.unwrap_or_default())
        }
    }
}

/// The engine judges a host by these calls, so they succeed whatever becomes of our part.
fn harmlessly(outcome: Result<(), Error>) -> Result<(), Error> {
    if let Err(error) = outcome {
        _ = writeln!(stderr(), "nucleon: {}", Chain(&error));
    }
    Ok(())
}

async fn attach() -> Result<(), Error> {
    let is = |name, value| env::var(name).is_ok_and(|own| own == value);
    if !is("provider_type", "EXTERNAL_NETWORK") || !is("plugin_type", PLUGIN) {
        return Ok(());
    }
    let data = Data::read(Data::XML)?;
    let port = env::var("vnic_id").ok().filter(|id| !id.is_empty());
    // If Open vSwitch is away, libvirt will say so more clearly than we could.
    let switch = Switch::read().await.unwrap_or_default();
    device::attach(&data.text, &switch.bridge, port.as_deref())?
        .map_or(Ok(()), |xml| data.write(&xml))
}

async fn report_chassis() -> Result<(), Error> {
    let chassis = Switch::read()
        .await?
        .chassis
        .ok_or(Error::Switch("it has no external_ids:system-id".into()))?;
    set_member("openstack_binding_host_ids", |old| {
        let mut ids: Map<_, _> = old.as_object().cloned().unwrap_or_default();
        ids.insert(PLUGIN.into(), chassis.into());
        ids.into()
    })
}

async fn report_ports() -> Result<(), Error> {
    let switch = Switch::read().await?;
    set_member("nucleon", |_| json!({"bridge": switch.bridge, "ports": switch.ports()}))
}

/// Changes one member of VDSM's object. The others stay to the letter.
fn set_member(name: &str, change: impl FnOnce(Value) -> Value) -> Result<(), Error> {
    let data = Data::read(Data::JSON)?;
    let mut members: BTreeMap<String, Box<RawValue>> = serde_json::from_str(&data.text)?;
    let old = members.get(name).map(|old| serde_json::from_str(old.get())).transpose()?;
    members.insert(name.into(), to_raw_value(&change(old.unwrap_or_default()))?);
    data.write(&serde_json::to_string(&members)?)
}

/// The file that VDSM has handed over.
struct Data {
    path: PathBuf,
    text: String,
}

impl Data {
    const XML: &str = "_hook_domxml";
    const JSON: &str = "_hook_json";

    fn read(variable: &'static str) -> Result<Self, Error> {
        let path = PathBuf::from(env::var_os(variable).ok_or(Error::Unset(variable))?);
        let text = fs::read_to_string(&path).map_err(|error| Error::File(path.clone(), error))?;
        Ok(Self { path, text: text.trim_start_matches('\u{feff}').into() })
    }

    /// It writes over the old text before it cuts the file, so on a full disk that can be put back.
    fn write(&self, text: &str) -> Result<(), Error> {
        let replace = |text: &str| {
            let file = fs::OpenOptions::new().write(true).open(&self.path)?;
            file.write_all_at(text.as_bytes(), 0)?;
            file.set_len(text.len() as u64)
        };
        replace(text)
            .inspect_err(|_| _ = replace(&self.text))
            .map_err(|error| Error::File(self.path.clone(), error))
    }
}

/// The parser recurses, so a document that nests without end is refused before it is parsed.
pub fn parse(xml: &str) -> Result<roxmltree::Document<'_>, Error> {
    const MAX_DEPTH: usize = 128;
    let mut depth = 0_usize;
    for tag in xml.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?'])) {
        match tag.starts_with('/') {
            true => depth = depth.saturating_sub(1),
            false => depth += usize::from(!tag.trim_end().ends_with("/>")),
        }
        if depth > MAX_DEPTH {
            return Err(Error::Refused(format!(
                "the XML is nested deeper than {MAX_DEPTH} levels"
            )));
        }
    }
    Ok(roxmltree::Document::parse(xml)?)
}
