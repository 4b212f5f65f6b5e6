use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Facet, Indexed, Port, Route, Standard};
use crate::types::{Id, Scalar};

/// Its interfaces are the ports whose [`Duty`](super::Duty) names it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Router {
    pub id: Id<Router>,
    pub standard: Standard,
    pub name: String,
    pub admin_state_up: bool,
    pub gateway: Option<Gateway>,
    pub routes: BTreeSet<Route>,
    /// The availability zones that its gateway may run in. None means any.
    pub zone_hints: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gateway {
    pub port: Id<Port>,
    pub enable_snat: bool,
    /// The names of the chassis that carry it. Each takes over when those before it fail.
    pub chassis: Vec<String>,
}

impl Router {
    pub fn chassis(&self) -> &[String] {
        self.gateway.as_ref().map_or(&[], |gateway| &gateway.chassis)
    }
}

impl Indexed for Router {
    fn facets(&self) -> Vec<(Facet, Scalar<'_>)> {
        let chassis = self.chassis();
        let successions =
            (1..=chassis.len()).map(|n| (Facet::Succession, chassis[..n].join(",").into()));
        successions.chain([(Facet::Name, (&self.name).into())]).collect()
    }
}
