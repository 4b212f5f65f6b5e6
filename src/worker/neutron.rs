//! Notices a Neutron that is running beside nucleon. Nothing can keep one out: it rewrites rows from
//! its old tables, and gives out addresses that nucleon has given. So each sign of one is logged, and
//! stored for `nucleon doctor` and for every server's metrics.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use super::{Context, Error};
use crate::kinds::NeutronCloud;
use crate::kinds::neutron_cloud::SignOfNeutron;
use crate::model::Fork;
use crate::ovsdb::Cluster;
use crate::store::{self, Epoch, NeutronDatabase};
use crate::types::Time;

/// The Northbound lock that Neutron's maintenance worker holds.
const MAINTENANCE_LOCK: &str = "ovn_db_inconsistencies_periodics";
const PERIOD: Duration = Duration::from_secs(5);

/// Describes each sign that a process of Neutron's is running now.
pub async fn signs(
    northbound: &Cluster,
    database: Option<&mut NeutronDatabase>,
) -> Result<Vec<String>, Error> {
    let mut signs = Vec::new();
    if let Some(database) = database {
        let hosts = database.api_hosts().await?.into_iter();
        signs.extend(
            hosts.map(|host| {
                format!("an API worker on {host:?} is renewing its row in ovn_hash_ring")
            }),
        );
    }
    // The lock is given up again with the session.
    let mut session = northbound.connect().await?;
    session.request_lock(MAINTENANCE_LOCK).await?;
    if !session.holds(MAINTENANCE_LOCK) {
        signs.push(format!("a maintenance worker holds the Northbound lock {MAINTENANCE_LOCK}"));
    }
    Ok(signs)
}

/// Watches an adopted cloud for as long as this server is the worker.
pub(super) async fn run(context: Arc<Context>, epoch: Epoch) -> Result<Infallible, Error> {
    context.store.wait_until(|model| model.neutron_cloud().is_some()).await;
    loop {
        let has_written = timeout(PERIOD, context.neutron_wrote.notified()).await.is_ok();
        let (snapshot, now) = (context.store.snapshot(), Time::now());
        let last = snapshot.model.neutron_cloud().and_then(|cloud| cloud.last_sign.as_ref());
        if last.is_some_and(|sign| now < sign.at.after(SignOfNeutron::RENEWAL)) {
            continue;
        }
        // Other loops report a database that cannot be reached.
        let mut signs =
            timeout(PERIOD, look(&context)).await.ok().and_then(Result::ok).unwrap_or_default();
        signs.extend(has_written.then(|| "it has written to the Northbound database".into()));
        if signs.is_empty() {
            continue;
        }
        let description = signs.join("; ");
        tracing::error!("Neutron is running beside nucleon, and must be stopped: {description}");
        let sign = Some(SignOfNeutron { at: now, description });
        let record =
            move |fork: &mut Fork| fork.edit(NeutronCloud::ID, |cloud| cloud.last_sign = sign);
        if let Err(store::Error::Deposed) = context.store.observe(epoch, record).await {
            return Err(Error::Deposed);
        }
    }
}

/// Looks for signs. Neutron's tables can be read only if the store stands beside them.
async fn look(context: &Context) -> Result<Vec<String>, Error> {
    if !NeutronDatabase::can_be(&context.config.database) {
        return signs(&context.northbound, None).await;
    }
    let mut database = NeutronDatabase::connect(&context.config.database).await?;
    let signs = signs(&context.northbound, Some(&mut database)).await;
    database.close().await;
    signs
}
