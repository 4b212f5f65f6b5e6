//! What a site must have before a route is served or an extension is advertised.

use super::{Call, Error, Method, Result};
use crate::config::Config;
use crate::types::OvnFeature;

#[derive(Clone, Copy)]
pub enum Prerequisite {
    /// The site's configuration turns the feature on.
    Configured(fn(&Config) -> bool),
    Ovn(OvnFeature),
}

impl Prerequisite {
    pub fn is_met(self, call: &Call) -> bool {
        match self {
            Self::Configured(is_on) => is_on(&call.config),
            Self::Ovn(feature) => !call.ovn_lacks.contains(&feature),
        }
    }

    /// Refuses a request that the site cannot serve. What OVN cannot apply can still be read and
    /// deleted.
    pub(super) fn check(self, method: Method, call: &Call) -> Result<()> {
        match (self, method) {
            _ if self.is_met(call) => Ok(()),
            (Self::Configured(_), _) => {
                Err(Error::typed_not_found("HTTPNotFound", "The resource could not be found."))
            }
            (Self::Ovn(_), Method::Get | Method::Delete) => Ok(()),
            (Self::Ovn(feature), _) => call.require(feature),
        }
    }
}

impl Call {
    /// Refuses a request that needs a feature which this site's OVN lacks.
    pub fn require(&self, feature: OvnFeature) -> Result<()> {
        let refusal =
            || Error::new(400, "BadRequest", format!("Not supported: {}.", feature.shortfall()));
        (!self.ovn_lacks.contains(&feature)).then_some(()).ok_or_else(refusal)
    }
}
