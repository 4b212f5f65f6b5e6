//! Decides which gateways move to which chassis. A move cuts the connections that pass through a
//! router's SNAT, so a router moves only if its chassis is drained, or if that evens out the load.

use std::collections::BTreeMap;

use crate::config::Config;
use crate::kinds::router::schedule::{self, MAX_CHASSIS, is_drained};
use crate::kinds::{Agent, Router};
use crate::model::{Fork, Model};
use crate::types::Id;

pub struct Move {
    pub router: Id<Router>,
    pub from: String,
    pub to: String,
}

#[derive(Default)]
pub struct Plan {
    /// The moves off drained chassis, and then those off the busiest.
    pub moves: Vec<Move>,
    /// The routers on a drained chassis that no other chassis can carry.
    pub stranded: Vec<Id<Router>>,
}

pub fn plan(model: &Model, config: &Config) -> Plan {
    let mut undecided = BTreeMap::<&str, Vec<&Router>>::new();
    for router in model.all::<Router>() {
        if let Some(chassis) = first_live(router, model) {
            undecided.entry(chassis).or_default().push(router);
        }
    }
    let mut load = BTreeMap::from_iter(undecided.iter().map(|(name, all)| (*name, all.len())));
    let mut plan = Plan::default();
    loop {
        let load_of = |name: &str| load.get(name).copied().unwrap_or(0);
        let sources = undecided.iter_mut().filter(|(_, routers)| !routers.is_empty());
        let source = sources.max_by_key(|(name, _)| (is_drained(model, name), load_of(name)));
        let Some((from, router)) = source.and_then(|(name, all)| Some((*name, all.pop()?))) else {
            return plan;
        };
        let candidates = schedule::candidates(model, config, router).into_iter();
        let targets = candidates.filter(|it| it.liveness.alive && !is_drained(model, &it.name));
        let target = targets.map(|it| it.name.as_str()).min_by_key(|name| (load_of(name), *name));
        match target {
            Some(to) if is_drained(model, from) || load_of(from) > load_of(to) + 1 => {
                *load.entry(from).or_default() -= 1;
                *load.entry(to).or_default() += 1;
                plan.moves.push(Move { router: router.id, from: from.into(), to: to.into() });
            }
            None if is_drained(model, from) => plan.stranded.push(router.id),
            _ => {}
        }
    }
}

/// The chassis on which OVN makes the router's gateway active.
fn first_live<'a>(router: &'a Router, model: &Model) -> Option<&'a str> {
    let is_alive = |name| model.get(Agent::id_of(name)).is_some_and(|it| it.state.liveness.alive);
    router.chassis().iter().map(String::as_str).find(|name| is_alive(name))
}

impl Move {
    pub fn apply(&self, fork: &mut Fork, config: &Config) {
        let Some(router) = fork.get(self.router) else { return };
        let others = router.chassis().iter().filter(|name| **name != self.to);
        let count = if fork.is_pinned(router) { 1 } else { MAX_CHASSIS };
        let chassis = [&self.to].into_iter().chain(others).take(count).cloned().collect();
        set_chassis(router.clone(), chassis, fork, config);
    }
}

/// Takes drained chassis out of the failover order of each router that is active elsewhere. No
/// packet notices that.
pub fn release_drained_standbys(fork: &mut Fork, config: &Config) {
    let before = Model::clone(fork);
    for router in before.all::<Router>() {
        let kept = router.chassis().iter().filter(|name| !is_drained(&before, name));
        let kept = Vec::from_iter(kept.cloned());
        if kept.len() < router.chassis().len()
            && first_live(router, &before).is_some_and(|name| !is_drained(&before, name))
        {
            set_chassis(router.clone(), kept, fork, config);
        }
    }
}

/// Stores a router with a new failover order, whose free places the scheduler fills.
fn set_chassis(mut router: Router, chassis: Vec<String>, fork: &mut Fork, config: &Config) {
    if let Some(gateway) = &mut router.gateway {
        (gateway.chassis, gateway.priorities) = (chassis, Vec::new());
    }
    schedule::place(fork, config, &mut router);
    fork.put(router);
}
