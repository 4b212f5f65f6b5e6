//! Loads the site's policy files, and holds the rules in force while a server runs.

use std::sync::{Arc, PoisonError, RwLock};

use crate::config::{self, policy::PolicyOptions};
use crate::features::policy::{SitePolicy, compile};
use crate::policy::{self, Rules};
use crate::telemetry::ErrorChain;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] config::Error),
    #[error(transparent)]
    Rule(#[from] policy::Error),
}

pub fn load(options: &PolicyOptions) -> Result<SitePolicy, Error> {
    let mut policy = compile(&options.read_rules()?, options)?;
    policy.warnings.extend(options.overlooked_file());
    Ok(policy)
}

/// The rules that judge new requests.
pub struct RulesInForce(RwLock<Arc<Rules>>);

impl RulesInForce {
    pub fn load(options: &PolicyOptions) -> Result<Self, Error> {
        load_and_log(options).map(|rules| Self(rules.into()))
    }

    pub fn get(&self) -> Arc<Rules> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Reads the policy files again. New requests and open watches obey the new rules. If the files
    /// cannot be used, the log says why, and the old rules stay.
    pub fn reload(&self, options: &PolicyOptions) {
        match load_and_log(options) {
            Ok(rules) => *self.0.write().unwrap_or_else(PoisonError::into_inner) = rules,
            Err(error) => tracing::error!("keeping the old policy: {}", ErrorChain(&error)),
        }
    }
}

fn load_and_log(options: &PolicyOptions) -> Result<Arc<Rules>, Error> {
    let SitePolicy { rules, warnings, unused } = load(options)?;
    if !rules.of_site().is_empty() {
        tracing::info!("the policy has {} rules of the site's own", rules.of_site().len());
    }
    if !unused.is_empty() {
        tracing::info!("these policy rules are about nothing served here: {}", unused.join(", "));
    }
    warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    Ok(rules.into())
}
