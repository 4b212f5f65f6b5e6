//! Rewrites a NIC's XML so that libvirt plugs the NIC into OVN. The text is edited in place, so the
//! rest of the XML stays as it was.

use super::Error;

/// Returns the new XML, or `None` for a device that is not a NIC.
pub fn attach(xml: &str, bridge: &str, port: Option<&str>) -> Result<Option<String>, Error> {
    let document = super::parse(xml)?;
    let Some(interface) = document.descendants().find(|node| node.has_tag_name("interface")) else {
        return Ok(None);
    };
    let port = port.ok_or(Error::Unset("vnic_id"))?;
    let children = |name| interface.children().filter(move |node| node.has_tag_name(name));
    let source =
        children("source").next().ok_or(Error::Refused("the NIC has no <source>".into()))?;

    let attribute = format!("bridge=\"{}\"", escape(bridge));
    let after_name = source.range().start + "<source".len();
    let mut edits = vec![match source.attribute_node("bridge") {
        Some(old) => (old.range(), attribute),
        None => (after_name..after_name, format!(" {attribute}")),
    }];
    edits.extend(children("virtualport").map(|old| (old.range(), String::new())));
    let end = xml[..interface.range().end].rfind("</").unwrap_or_default();
    let virtual_port = format!(
        "<virtualport type=\"openvswitch\"><parameters interfaceid=\"{}\"/></virtualport>",
        escape(port)
    );
    edits.push((end..end, virtual_port));

    edits.sort_by_key(|(range, _)| range.start);
    let mut xml = xml.to_owned();
    edits.into_iter().rev().for_each(|(range, text)| xml.replace_range(range, &text));
    Ok(Some(xml))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
