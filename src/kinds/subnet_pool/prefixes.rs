//! The calls that add prefixes to a pool, remove prefixes from it, and onboard existing subnets.

use ipnet::IpNet;
use serde_json::json;

use super::SubnetPool;
use super::api::{check_growth, check_size};
use crate::kinds::{Network, Subnet};
use crate::model::{Fork, Model};
use crate::rest::{
    Call, Error, Input, Member, Method, Operation, Reply, Resource, Result, Shape, Writer, reply,
};
use crate::types::ip;

fn prefixes() -> Shape {
    Shape::Prefix.list().under_open("prefixes")
}

fn network() -> Shape {
    Shape::OpenRecord(vec![Member::optional("network_id", Shape::LooseId)])
}

pub fn operations() -> Vec<Operation> {
    let operation = |verb, summary, handler: Writer| {
        Operation::write(Method::Put, &format!("/subnetpools/{{id}}/{verb}"), summary, handler)
    };
    let subnet = [Member::required("id", Shape::Id), Member::required("cidr", Shape::Prefix)];
    vec![
        operation("add_prefixes", "Add prefixes to a pool", add)
            .takes(prefixes())
            .gives(200, prefixes()),
        operation("remove_prefixes", "Take unused prefixes from a pool", remove)
            .takes(prefixes())
            .gives(200, prefixes()),
        operation("onboard_network_subnets", "Move a network's subnets into a pool", onboard)
            .takes(network())
            .gives(200, Shape::Record(subnet.into()).list()),
    ]
}

fn read(fork: &Fork, call: &Call, rule: &str) -> Result<(SubnetPool, Vec<IpNet>)> {
    let pool = call.view(fork).act_on::<SubnetPool>(rule)?.clone();
    let given: Option<Vec<_>> = Input::read(&prefixes(), None, &call.body)?.get("prefixes")?;
    let given = given.filter(|given| !given.is_empty());
    Ok((pool, given.ok_or_else(|| Error::malformed("'prefixes' must not be empty"))?))
}

fn add(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (pool, given) = read(fork, call, "add_prefixes")?;
    reply(json!({"prefixes": extend(&pool, given, fork, call)?}))
}

fn extend(old: &SubnetPool, more: Vec<IpNet>, fork: &mut Fork, call: &Call) -> Result<Vec<IpNet>> {
    let prefixes = IpNet::aggregate(&[old.prefixes.clone(), more].concat());
    let pool = SubnetPool { prefixes: prefixes.clone(), ..old.clone() };
    pool.update(old, fork, call, &Input::default()).map(|()| prefixes)
}

fn remove(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let (old, given) = read(fork, call, "remove_prefixes")?;
    let mut pool = old.clone();
    for hole in given {
        let mut subnets = fork.with(Subnet::BY_POOL, pool.id);
        if let Some(subnet) = subnets.find(|subnet| ip::overlap(subnet.cidr, hole)) {
            let message = format!("Illegal update to prefixes: a subnet has {}.", subnet.cidr);
            return Err(Error::typed_bad_request("IllegalSubnetPoolPrefixUpdate", message));
        }
        pool.prefixes = pool.prefixes.iter().flat_map(|&own| ip::subtract(own, hole)).collect();
        check_size(&pool)?;
    }
    check_growth(&pool, &old, fork, call)?;
    let left = reply(json!({"prefixes": pool.prefixes}));
    fork.put(pool);
    left
}

fn onboard(fork: &mut Fork, call: &Call) -> Result<Reply> {
    let before = Model::clone(fork);
    let view = call.view(&before);
    let pool: &SubnetPool = view.act_on("onboard_network_subnets")?;
    let id: Option<String> = Input::read(&network(), None, &call.body)?.get("network_id")?;
    let network: &Network =
        view.find(&id.ok_or_else(|| Error::invalid("network_id must be specified"))?)?;
    if network.standard.project != call.caller.project && !call.caller.is_admin() {
        return Err(Error::new(403, "NotAuthorized", "The network is another project's."));
    }
    let subnets = before.subnets_of(network.id).filter(|subnet| subnet.family() == pool.family);
    let subnets = Vec::from_iter(subnets);
    for subnet in &subnets {
        let mut members = before.with(Subnet::BY_POOL, pool.id);
        if let Some(other) = members.find(|other| ip::overlap(other.cidr, subnet.cidr)) {
            let message = format!("{} overlaps {}, which the pool gave.", subnet.cidr, other.cidr);
            return Err(Error::typed_bad_request("IllegalSubnetPoolUpdate", message));
        }
        fork.edit(subnet.id, |subnet| subnet.pool = Some(pool.id));
    }
    extend(pool, subnets.iter().map(|subnet| subnet.cidr).collect(), fork, call)?;
    reply(Vec::from_iter(
        subnets.iter().map(|subnet| json!({"id": subnet.id, "cidr": subnet.cidr})),
    ))
}
