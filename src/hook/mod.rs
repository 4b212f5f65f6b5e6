//! The VDSM hooks of an oVirt host.
//!
//! VDSM names a file in the environment, which a hook may rewrite in place. VDSM logs what a hook
//! prints to standard error, and a failure at a `before_` point stops the operation that VDSM was
//! about to do.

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

use crate::telemetry::ErrorChain;
use switch::Switch;

/// The engine's name for this kind of provider.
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
        Point::AfterVmStart => domain::check(&HookFile::read(HookFile::XML)?.text).await,
        Point::AfterGetCaps => ignore_error(report_chassis().await),
        Point::AfterGetStats => ignore_error(report_ports().await),
        Point::BeforeNetworkSetup => {
            let request = serde_json::from_str(&HookFile::read(HookFile::JSON)?.text)?;
            networks::check(&request, &Switch::read().await.unwrap_or_default())
        }
    }
}

/// Prints an error and reports success. The engine judges a host's health by VDSM's calls for
/// capabilities and statistics, so this hook must never make those calls fail.
fn ignore_error(outcome: Result<(), Error>) -> Result<(), Error> {
    if let Err(error) = outcome {
        _ = writeln!(stderr(), "nucleon: {}", ErrorChain(&error));
    }
    Ok(())
}

async fn attach() -> Result<(), Error> {
    let is = |name, value| env::var(name).is_ok_and(|own| own == value);
    if !is("provider_type", "EXTERNAL_NETWORK") || !is("plugin_type", PLUGIN) {
        return Ok(());
    }
    let data = HookFile::read(HookFile::XML)?;
    let port = env::var("vnic_id").ok().filter(|id| !id.is_empty());
    // If Open vSwitch is down, libvirt will report that more clearly than this hook could.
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

/// Changes one member of VDSM's JSON object. The other members keep their exact text.
fn set_member(name: &str, change: impl FnOnce(Value) -> Value) -> Result<(), Error> {
    let data = HookFile::read(HookFile::JSON)?;
    let mut members: BTreeMap<String, Box<RawValue>> = serde_json::from_str(&data.text)?;
    let old = members.get(name).map(|old| serde_json::from_str(old.get())).transpose()?;
    members.insert(name.into(), to_raw_value(&change(old.unwrap_or_default()))?);
    data.write(&serde_json::to_string(&members)?)
}

/// The file that VDSM has handed over.
struct HookFile {
    path: PathBuf,
    text: String,
}

impl HookFile {
    const XML: &str = "_hook_domxml";
    const JSON: &str = "_hook_json";

    fn read(variable: &'static str) -> Result<Self, Error> {
        let path = PathBuf::from(env::var_os(variable).ok_or(Error::Unset(variable))?);
        let text = fs::read_to_string(&path).map_err(|error| Error::File(path.clone(), error))?;
        Ok(Self { path, text: text.trim_start_matches('\u{feff}').into() })
    }

    /// Replaces the file's text. The new text overwrites the old before the file is truncated, so
    /// the old text can be put back on a full disk.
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

/// Parses XML. The parser recurses, so a document that nests too deeply is refused beforehand.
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
