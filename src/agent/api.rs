use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::{mpsc, oneshot, watch};

use super::bridge::{self, Cookie};
use super::supervisor::Shared;
use super::view::View;
use super::{Bridge, Error, Need, Port, Result, Row};
use crate::config;
use crate::ovsdb::{Operation, TransactionError};

/// An extension's handle to the agent. Every clone of a handle belongs to the same extension.
#[derive(Clone)]
pub struct Api(Arc<Inner>);

struct Inner {
    name: &'static str,
    needs: Vec<Need>,
    cookie: Cookie,
    shared: Arc<Shared>,
    bridges: Mutex<BTreeMap<String, Bridge>>,
    failures: mpsc::Sender<Error>,
}

impl Api {
    /// Returns an option from the configuration section that is named after the extension.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.config().extensions.get(self.0.name)?.get(&name.to_lowercase()).map(String::as_str)
    }

    /// The name of this host's chassis.
    pub fn chassis(&self) -> String {
        self.view().host.chassis.clone()
    }

    /// The ports that are on this host now. The extension's handlers may not have been told of all
    /// of them yet.
    pub fn ports(&self) -> Vec<Port> {
        self.view().ports.values().cloned().collect()
    }

    /// The rows of a table that the extension [`needs`](super::Extension::needs), as they are now.
    pub fn rows(&self, table: &str) -> Vec<Row> {
        let view = self.view();
        let needs = self.0.needs.iter().filter(|need| need.table == table);
        needs.flat_map(|need| view.rows(need).into_values()).collect()
    }

    /// The bridge that guests are plugged into. OVN's tables on that bridge end below 200.
    pub fn integration_bridge(&self) -> Bridge {
        self.bridge(&self.view().host.bridge)
    }

    /// The bridge that holds the tunnels, which under OVN is the integration bridge.
    pub fn tunnel_bridge(&self) -> Bridge {
        self.integration_bridge()
    }

    /// The bridge of each physical network in this host's `ovn-bridge-mappings`.
    pub fn provider_bridges(&self) -> BTreeMap<String, Bridge> {
        self.view()
            .host
            .mappings
            .iter()
            .map(|(network, bridge)| (network.clone(), self.bridge(bridge)))
            .collect()
    }

    /// Runs a task beside the handlers. If the task fails or panics, the extension starts again.
    pub fn spawn(&self, task: impl Future<Output = Result> + Send + 'static) {
        let (task, failures) = (tokio::spawn(task), self.0.failures.clone());
        tokio::spawn(async move {
            if let Err(error) = task.await.unwrap_or_else(|panic| Err(panic.into())) {
                _ = failures.try_send(error);
            }
        });
    }

    /// Creates the handle, and a channel that receives the error of the first spawned task to fail.
    pub(super) fn new(
        name: &'static str,
        needs: Vec<Need>,
        shared: Arc<Shared>,
    ) -> (Self, mpsc::Receiver<Error>) {
        let (failures, failed) = mpsc::channel(1);
        (
            Self(
                Inner {
                    name,
                    needs,
                    cookie: Cookie::new(name),
                    shared,
                    bridges: Mutex::default(),
                    failures,
                }
                .into(),
            ),
            failed,
        )
    }

    pub(super) fn config(&self) -> &config::agent::Agent {
        &self.0.shared.config
    }

    pub(super) fn view(&self) -> Arc<View> {
        self.0.shared.view.borrow().clone()
    }

    /// A channel that announces each new view.
    pub(super) fn views(&self) -> watch::Receiver<Arc<View>> {
        self.0.shared.view.clone()
    }

    /// Runs a transaction on Open vSwitch's database, waiting while that database is unreachable.
    pub(super) async fn transact(
        &self,
        operations: Vec<Operation>,
    ) -> Result<std::result::Result<(), TransactionError>> {
        let (outcome, answer) = oneshot::channel();
        self.0
            .shared
            .writes
            .send((operations, outcome))
            .await
            .map_err(|_| "the agent has stopped")?;
        Ok(answer.await.map_err(|_| "the connection to Open vSwitch was lost")?)
    }

    /// Removes the flows that earlier runs of the extension left. The current run must have
    /// installed its own flows by now.
    pub(super) fn remove_stale_flows(&self) {
        let (shared, cookie) = (self.0.shared.clone(), self.0.cookie);
        tokio::spawn(bridge::remove_stale_flows(
            shared,
            self.view().host.bridges.clone(),
            move |other| cookie.supersedes(other),
        ));
    }

    pub(super) fn bridge(&self, name: &str) -> Bridge {
        let mut bridges = self.0.bridges.lock().unwrap_or_else(PoisonError::into_inner);
        bridges
            .entry(name.into())
            .or_insert_with(|| Bridge::new(name, self.0.cookie, self.0.shared.clone()))
            .clone()
    }
}
