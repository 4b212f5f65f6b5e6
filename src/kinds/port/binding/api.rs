//! `/ports/{id}/bindings`. For a live migration Nova binds a port on the target host too, moves
//! the server, activates that binding and deletes the old one.

use serde_json::{Value, json};

use super::bind;
use crate::kinds::port::{Binding, Port, VifType, VnicType, addresses, status};
use crate::model::Fork;
use crate::policy::{DefaultRule, OfProject, Policy, rules};
use crate::rest::{
    Call, Error, Input, Member, Method, Operation, Reply, Result, Shape, View, governed_by, reply,
};
use crate::types::Word;

const POLICY: &Policy = &Policy::new("port_binding", RULES);

const RULES: &[DefaultRule] = rules! {
    "get_port_binding": [ADMIN, SERVICE];
    "create_port_binding" | "update_port_binding" | "delete_port_binding" | "activate": [SERVICE];
};

fn writable(host: Member) -> Vec<Member> {
    let vnic_type = Member::optional("vnic_type", Shape::Choice(VnicType::WORDS));
    vec![host, vnic_type, Member::optional("profile", Shape::Object.or_null())]
}

/// The shape of a request body. Clients may name the project, which is always the port's.
fn request(host: Member) -> Shape {
    let projects = ["project_id", "tenant_id"].map(|name| Member::optional(name, Shape::TEXT));
    Shape::Record(writable(host).into_iter().chain(projects).collect())
}

fn creation() -> Shape {
    request(Member::required("host", Shape::TEXT))
}

fn change() -> Shape {
    request(Member::optional("host", Shape::TEXT))
}

pub fn operations() -> Vec<Operation> {
    let mut members = writable(Member::required("host", Shape::TEXT));
    members.extend([
        Member::required("status", Shape::Choice(&["ACTIVE", "INACTIVE"])),
        Member::required("vif_type", Shape::Choice(VifType::WORDS)),
        Member::required("vif_details", Shape::Object),
    ]);
    let bare = Shape::Record(members).named("Binding");
    let wrapped = || bare.clone().under("binding");
    let (all, one) = ("/ports/{port}/bindings", "/ports/{port}/bindings/{host}");
    let operations = vec![
        Operation::read(all, "List a port's bindings", list)
            .gives(200, bare.clone().list().under("bindings")),
        Operation::read(one, "Show a port's binding on one host", show).gives(200, wrapped()),
        Operation::write(Method::Post, all, "Bind a port on another host", create)
            .takes(creation().under("binding"))
            .gives(201, wrapped()),
        Operation::write(Method::Put, one, "Update one binding", update)
            .takes(change().under("binding"))
            .gives(200, wrapped()),
        Operation::write(
            Method::Put,
            &format!("{one}/activate"),
            "Make one binding the port's",
            activate,
        )
        .gives(200, bare.clone()),
        Operation::write(Method::Delete, one, "Delete one binding", delete),
    ];
    governed_by(POLICY, operations)
}

/// The port that the path names, if the caller passes `rule`.
fn port<'a>(view: View<'a>, rule: &str) -> Result<&'a Port> {
    let port: &Port = view.find(view.call.parameter(0))?;
    view.require(rule, &OfProject(&port.standard.project))?;
    if !["compute:", "manila:"].iter().any(|owner| port.device_owner.starts_with(owner)) {
        let reason = format!(
            "Invalid port {}. Only compute and shared filesystem ports have bindings",
            port.id
        );
        return Err(Error::bad_request("port", reason));
    }
    Ok(port)
}

fn all(port: &Port) -> impl Iterator<Item = &Binding> {
    [&port.binding]
        .into_iter()
        .filter(|active| !active.host.is_empty())
        .chain(&port.inactive_bindings)
}

fn binding_on<'a>(port: &'a Port, host: &str) -> Result<&'a Binding> {
    all(port).find(|binding| binding.host == host).ok_or_else(|| {
        let message = format!("Binding for port {} for host {host} could not be found.", port.id);
        Error::typed_not_found("PortBindingNotFound", message)
    })
}

fn describe(port: &Port, binding: &Binding) -> Value {
    // The segment and the failure are no part of Neutron's API.
    let mut described = json!(Binding { segment: None, failure: None, ..binding.clone() });
    described["status"] =
        if binding.host == port.binding.host { "ACTIVE" } else { "INACTIVE" }.into();
    described["vif_details"].as_object_mut().and_then(|details| details.remove("bound_drivers"));
    described
}

fn list(view: View<'_>) -> Result<Reply> {
    let port = match port(view, "get_port_binding") {
        // As with any list, what the caller may not read is left out.
        Err(error) if error.status == 403 => return reply(json!({"bindings": []})),
        port => port?,
    };
    let is_same =
        |own: &Value, text| own.as_str().is_some_and(|own| own.eq_ignore_ascii_case(text));
    let is_wanted = |described: &Value| {
        ["host", "status", "vif_type", "vnic_type"].iter().all(|name| {
            let wanted = view.call.values(name);
            wanted.is_empty() || wanted.iter().any(|value| is_same(&described[name], value))
        })
    };
    // An unbound port has an active binding too, which has no host.
    let listed = [&port.binding].into_iter().chain(&port.inactive_bindings);
    let bindings: Vec<_> =
        listed.map(|binding| describe(port, binding)).filter(is_wanted).collect();
    reply(json!({"bindings": bindings}))
}

fn show(view: View<'_>) -> Result<Reply> {
    let port = port(view, "get_port_binding")?;
    reply(json!({"binding": describe(port, binding_on(port, view.call.parameter(1))?)}))
}

fn create(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let port = port(call.view(fork), "create_port_binding")?.clone();
    let input = Input::read(&creation(), Some("binding"), &call.body)?;
    let host: String = input.get("host")?.unwrap_or_default();
    if binding_on(&port, &host).is_ok() {
        let message = format!("Binding for port {} on host {host} already exists.", port.id);
        return Err(Error::conflict("PortBindingAlreadyExists", message));
    }
    bind(fork, call, port, Binding { host, ..Binding::default() }, &input)
}

fn update(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let port = port(call.view(fork), "update_port_binding")?.clone();
    let input = Input::read(&change(), Some("binding"), &call.body)?;
    let binding = binding_on(&port, call.parameter(1))?.clone();
    if input.get::<String>("host")?.is_some_and(|host| host != binding.host) {
        return Err(Error::invalid("the host of a binding cannot change"));
    }
    bind(fork, call, port, binding, &input)
}

/// Stores a binding with the values that the request gives. A port's first binding becomes its
/// active binding.
fn bind(
    fork: &mut Fork,
    call: &Call,
    old: Port,
    mut binding: Binding,
    input: &Input,
) -> Result<Reply> {
    binding.vnic_type = input.get("vnic_type")?.unwrap_or(binding.vnic_type);
    if let Some(profile) = input.get::<Option<_>>("profile")? {
        binding.profile = profile.unwrap_or_default();
        bind::check_attachment(&binding, &old, fork)?;
    }
    let mut port = old.clone();
    if port.fixed_ips.is_empty() {
        addresses::follow_host(fork, &mut port, &binding.host)?;
    }
    let binding = must_bind(binding, &port, fork, call)?;
    port.inactive_bindings.retain(|other| other.host != binding.host);
    if [binding.host.as_str(), ""].contains(&port.binding.host.as_str()) {
        port.binding = binding.clone();
    } else {
        port.inactive_bindings.push(binding.clone());
    }
    let described = describe(&port, &binding);
    save(fork, call, port, &old);
    reply(json!({"binding": described}))
}

/// Makes a binding the active one. The port takes that binding's profile too, which clears
/// `migrating_to`.
fn activate(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let old = port(call.view(fork), "activate")?.clone();
    let mut binding = binding_on(&old, call.parameter(1))?.clone();
    if binding.host == old.binding.host {
        let message =
            format!("Binding for port {} on host {} is already active.", old.id, binding.host);
        return Err(Error::conflict("PortBindingAlreadyActive", message));
    }
    if !binding.is_bound() {
        binding = must_bind(binding, &old, fork, call)?;
    }
    let mut port = Port { binding, ..old.clone() };
    port.inactive_bindings.retain(|other| other.host != port.binding.host);
    if !old.binding.host.is_empty() {
        let mut previous =
            Binding { vif_type: VifType::Unbound, failure: None, ..old.binding.clone() };
        previous.vif_details = Default::default();
        previous.profile.remove("migrating_to");
        port.inactive_bindings.push(previous);
    }
    let described = describe(&port, &port.binding);
    save(fork, call, port, &old);
    // Neutron's reply has no envelope, and Nova's client expects none.
    reply(described)
}

fn delete(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let old = port(call.view(fork), "delete_port_binding")?.clone();
    let (mut port, host) = (old.clone(), &binding_on(&old, call.parameter(1))?.host);
    port.inactive_bindings.retain(|other| other.host != *host);
    if port.binding.host == *host {
        port.binding = Binding { vnic_type: port.binding.vnic_type, ..Binding::default() };
    }
    save(fork, call, port, &old);
    Ok(Reply::new())
}

fn must_bind(wanted: Binding, port: &Port, fork: &Fork, call: &Call) -> Result<Binding> {
    match bind::bound(wanted, port, fork, call)? {
        binding if binding.is_bound() => Ok(binding),
        // Neutron answers 500 here. Nova gives up on the host after any error.
        Binding { host, failure, .. } => Err(Error::conflict(
            "PortBindingError",
            format!(
                "Port {} cannot be bound on host '{host}': {}.",
                port.id,
                failure.as_deref().unwrap_or("no host is named")
            ),
        )),
    }
}

fn save(fork: &mut Fork, call: &Call, mut port: Port, old: &Port) {
    status::after_update(&mut port, old, fork, &call.config);
    fork.put(port);
}
