//! Checks that a running VM's NICs are where OVN will find them.

use roxmltree::{Document, Node};

use super::switch::{Interface, Switch};
use super::{Error, PLUGIN};

pub struct Nic<'a> {
    mac: &'a str,
    tap: Option<&'a str>,
    bridge: Option<&'a str>,
    port: &'a str,
    /// Whether VDSM's own metadata says that the NIC belongs to the OVN provider.
    is_declared: bool,
}

pub async fn check(xml: &str) -> Result<(), Error> {
    let document = super::parse(xml)?;
    let nics = nics(&document);
    if nics.is_empty() {
        return Ok(());
    }
    let switch = Switch::read().await?;
    // A network of VDSM's own may be on another bridge of Open vSwitch.
    let ours = nics.iter().filter(|nic| nic.is_declared || nic.bridge == Some(&switch.bridge));
    let describe = |nic: &Nic| {
        Some(format!("the NIC {:?} of port {:?} {}", nic.mac, nic.port, fault(nic, &switch)?))
    };
    let faults = Vec::from_iter(ours.filter_map(describe));
    if faults.is_empty() { Ok(()) } else { Err(Error::Refused(faults.join("; "))) }
}

pub fn nics<'a>(document: &'a Document<'_>) -> Vec<Nic<'a>> {
    let interfaces = document.descendants().filter(|node| node.has_tag_name("interface"));
    interfaces.filter_map(|interface| nic(interface, document)).collect()
}

/// Reads a NIC that has, or should have, the id of a port. Returns `None` for any other NIC.
fn nic<'a>(interface: Node<'a, '_>, document: &'a Document<'_>) -> Option<Nic<'a>> {
    let find = |parent: Node<'a, '_>, name| {
        parent.descendants().find(|node| node.tag_name().name() == name)
    };
    let attribute = |element, name| find(interface, element)?.attribute(name);
    let mac = attribute("mac", "address").unwrap_or_default();
    let record = document.descendants().find(|node| {
        node.attribute("mac_address").is_some_and(|own| own.eq_ignore_ascii_case(mac))
    });
    let custom = |name| find(record?, name)?.text();
    let declared = custom("vnic_id").filter(|_| custom("plugin_type") == Some(PLUGIN));
    Some(Nic {
        mac,
        tap: attribute("target", "dev"),
        bridge: attribute("source", "bridge"),
        port: declared.or(attribute("parameters", "interfaceid"))?,
        is_declared: declared.is_some(),
    })
}

fn fault(nic: &Nic<'_>, switch: &Switch) -> Option<String> {
    let matches = |found: &&Interface| {
        nic.tap.map_or(found.port.as_deref() == Some(nic.port), |tap| found.name == tap)
    };
    match switch.interfaces.iter().find(matches) {
        None => Some(format!("is not on {}", switch.bridge)),
        Some(found) if found.port.as_deref() != Some(nic.port) => Some(format!(
            "is on {} as {}, with the iface-id {:?}",
            switch.bridge,
            found.name,
            found.port.as_deref().unwrap_or_default()
        )),
        Some(found) => {
            found.error.as_ref().map(|error| format!("cannot be used by Open vSwitch: {error}"))
        }
    }
}
