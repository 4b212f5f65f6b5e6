//! The features that only newer versions of OVN have.

use strum::{Display, VariantArray};

#[derive(Clone, Copy, Debug, PartialEq, Display, VariantArray)]
pub enum OvnFeature {
    #[strum(to_string = "logs of whole connections")]
    RelatedLogs,
    #[strum(to_string = "several gateways on one router")]
    SeveralGateways,
    #[strum(to_string = "minimum bandwidths")]
    MinimumBandwidth,
    #[strum(to_string = "ports that migrate between two bound hosts")]
    SeveralChassis,
    #[strum(to_string = "tap mirrors")]
    Mirrors,
    #[strum(to_string = "tap mirrors with the direction BOTH")]
    MirrorsOfBothDirections,
    #[strum(to_string = "routes announced by BGP")]
    DynamicRouting,
}

impl OvnFeature {
    /// The first release of OVN with the feature, and a table and a column of the Northbound schema
    /// that came with that release. A schema does not name its release.
    pub const fn since(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::RelatedLogs => ("22.03", "ACL", "options"),
            Self::SeveralGateways | Self::MinimumBandwidth | Self::SeveralChassis => {
                ("22.06", "NAT", "gateway_port")
            }
            Self::Mirrors => ("22.12", "Mirror", "sink"),
            Self::MirrorsOfBothDirections => ("23.06", "ACL", "tier"),
            Self::DynamicRouting => ("25.09", "Logical_Router_Policy", "output_port"),
        }
    }

    /// The features that a Northbound schema lacks.
    pub fn missing_from(schema: &serde_json::Value) -> Vec<Self> {
        let is_missing = |feature: &Self| {
            let (_, table, column) = feature.since();
            schema["tables"][table]["columns"].get(column).is_none()
        };
        Self::VARIANTS.iter().copied().filter(is_missing).collect()
    }

    /// Says what an OVN without the feature cannot do.
    pub fn shortfall(self) -> String {
        let (release, table, column) = self.since();
        format!("{self} need OVN {release} or later, and this OVN has no {table}.{column}")
    }
}
