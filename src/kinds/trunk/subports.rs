//! Adds, removes and lists a trunk's subports.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::api::{check_enabled, check_free, port_in_use};
use super::{Trunk, Trunking};
use crate::config::VLAN_IDS;
use crate::kinds::Port;
use crate::kinds::port::{Binding, Status, VifType};
use crate::model::{Fork, Model};
use crate::policy::Action;
use crate::rest::{
    Call, Error, Input, Member, Method, Operation, Presenter, Reply, Resource, Result, Shape, View,
    Writer, reply,
};
use crate::types::Id;
use crate::types::NetworkType;

const OWNER: &str = "trunk:subport";

#[derive(Deserialize)]
pub struct Wanted {
    port_id: Id<Port>,
    segmentation_type: Option<String>,
    segmentation_id: Option<i64>,
}

pub fn shape() -> Shape {
    let members = vec![
        Member::required("port_id", Shape::Id),
        Member::optional("segmentation_type", Shape::TEXT.or_null())
            .doc("`vlan`, or `inherit` to take the tag of the port's VLAN network."),
        Member::optional("segmentation_id", Shape::INTEGER.or_null()).doc("The tag."),
    ];
    Shape::OpenRecord(members).named("Subport").list().up_to(*VLAN_IDS.end() as usize)
}

pub fn operations() -> Vec<Operation> {
    let change = |verb, summary, handler: Writer| {
        Operation::write(Method::Put, &format!("/trunks/{{id}}/{verb}_subports"), summary, handler)
            .takes(shape().under_open("sub_ports"))
            .gives(200, Trunk::fields().shape(Action::Read))
    };
    vec![
        change("add", "Add subports to a trunk", add),
        change("remove", "Take subports from a trunk", remove),
        Operation::read("/trunks/{id}/get_subports", "List a trunk's subports", list)
            .gives(200, shape().under("sub_ports")),
    ]
}

pub fn describe(trunk: Id<Trunk>, model: &Model) -> Vec<Value> {
    model.subports(trunk).map(describe_one).collect()
}

pub fn describe_one((port, vlan): (&Port, u16)) -> Value {
    json!({"port_id": port.id, "segmentation_type": "vlan", "segmentation_id": vlan})
}

fn list(view: View<'_>) -> Result<Reply> {
    let trunk: &Trunk = view.find_visible(view.call.parameter(0))?;
    view.authorize("get_subports", trunk)?;
    reply(json!({"sub_ports": describe(trunk.id, view.model)}))
}

fn add(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (trunk, wanted) = read(call.view(fork), "add_subports")?;
    attach(&trunk, wanted, fork, call)?;
    finish(trunk.id, fork, call)
}

fn remove(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (trunk, wanted) = read(call.view(fork), "remove_subports")?;
    for Wanted { port_id, .. } in wanted {
        if fork.get(port_id).and_then(Port::subport).is_none_or(|(own, _)| own != trunk.id) {
            let message = format!("Port {port_id} is not a subport of trunk {}.", trunk.id);
            return Err(Error::typed_not_found("SubPortNotFound", message));
        }
        fork.edit(port_id, detach);
    }
    finish(trunk.id, fork, call)
}

fn read(view: View<'_>, rule: &str) -> Result<(Trunk, Vec<Wanted>)> {
    let trunk = view.act_on::<Trunk>(rule)?;
    let input = Input::read(&shape().under_open("sub_ports"), None, &view.call.body);
    let wanted = input.map_err(|error| Error::typed_bad_request("InvalidInput", error.message))?;
    check_enabled(trunk)?;
    Ok((trunk.clone(), wanted.get("sub_ports")?.unwrap_or_default()))
}

/// Records a change of subports and replies with the trunk. As in Neutron, there is no envelope.
fn finish(trunk: Id<Trunk>, fork: &mut Fork, call: &Call) -> Result<Reply> {
    fork.touch(trunk);
    fork.edit(trunk, |trunk| trunk.is_down = false);
    Ok(Presenter::whole(call.view(fork)).bare(call.view(fork).get(trunk)?))
}

pub fn attach(trunk: &Trunk, wanted: Vec<Wanted>, fork: &mut Fork, call: &Call) -> Result<()> {
    let before = Model::clone(fork);
    let Some(parent) = before.get(trunk.parent) else { return Ok(()) };
    let mtu = |port: &Port| before.get(port.network_id).map_or(0, |network| network.mtu);
    let taken: BTreeSet<u16> = before.subports(trunk.id).map(|(_, vlan)| vlan).collect();
    let (mut ports, mut tags) = (BTreeSet::new(), BTreeSet::new());
    for wanted in wanted {
        let port = call.view(&before).get(wanted.port_id)?;
        check_free(port, call.view(&before))?;
        let vlan = tag(&wanted, port, &before)?;
        if !ports.insert(port.id) || !tags.insert(vlan) {
            return Err(Error::invalid(format!("port {} or tag {vlan} is given twice", port.id)));
        }
        if mtu(port) > mtu(parent) {
            let why = format!("has the MTU {}, and the parent only {}", mtu(port), mtu(parent));
            return Err(port_in_use("SubPortMtuGreaterThanTrunkPortMtu", port, &why));
        }
        if !port.device_id.is_empty() {
            return Err(port_in_use("PortInUse", port, &format!("belongs to {}", port.device_id)));
        }
        if taken.contains(&vlan) {
            let message = format!("Trunk {} already has a subport with the tag {vlan}.", trunk.id);
            return Err(Error::conflict("DuplicateSubPort", message));
        }
        fork.edit(port.id, |port| {
            port.trunking = Some(Trunking::Subport { trunk: trunk.id, vlan });
            port.device_owner = OWNER.into();
            let Binding { host, vif_type, profile, .. } = &mut port.binding;
            (*host, *vif_type) = (parent.binding.host.clone(), VifType::Ovs);
            profile.extend([("parent_name".into(), json!(parent.id)), ("tag".into(), vlan.into())]);
        });
    }
    Ok(())
}

pub fn detach(port: &mut Port) {
    let Binding { vnic_type, mut profile, .. } = std::mem::take(&mut port.binding);
    profile.retain(|key, _| key != "parent_name" && key != "tag");
    port.binding = Binding { vnic_type, profile, ..Binding::default() };
    (port.trunking, port.status) = (None, Status::Down);
    port.device_owner.clear();
}

fn tag(wanted: &Wanted, port: &Port, model: &Model) -> Result<u16> {
    let number = match (wanted.segmentation_type.as_deref(), wanted.segmentation_id) {
        (Some("inherit"), _) => match model.segments_for(port)[..] {
            [only] if only.network_type == NetworkType::Vlan => only.number() as i64,
            _ => return Err(Error::invalid("only a VLAN network has a tag to inherit")),
        },
        (Some("vlan"), Some(number)) => number,
        (Some(other), Some(_)) => {
            return Err(Error::invalid(format!("Unknown segmentation_type '{other}'")));
        }
        _ => {
            return Err(Error::invalid(
                "a subport needs a segmentation_type and a segmentation_id",
            ));
        }
    };
    let vlan = u16::try_from(number).ok().filter(|&vlan| VLAN_IDS.contains(&vlan.into()));
    vlan.ok_or_else(|| Error::invalid(format!("Segmentation ID '{number}' is not in range")))
}
