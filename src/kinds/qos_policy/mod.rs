//! QoS policies. A network, a port, a floating IP or a gateway can have one.

mod api;
pub mod attachment;
pub mod ovn;
mod record;

use crate::config::QuotaOption;
use crate::kinds::Declaration;
use crate::ovn::Rendering;
use crate::rest::{Extension, Watchable};
pub use api::default_policy;
pub use record::QosPolicy;

pub const DECLARATION: Declaration<QosPolicy> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<QosPolicy>()),
    quotas: &[QuotaOption::beyond_neutron("qos_policy", 10_000, "QoS policies")],
    extensions: EXTENSIONS,
    rendering: Rendering::NONE,
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("qos", "Quality of Service", "2015-06-08",
        "Limits, marks and guarantees the traffic of ports."),
    Extension::new("qos-default", "QoS default policy", "2017-04-10",
        "A project can have a default QoS policy."),
    Extension::new("qos-fip", "Floating IP QoS", "2017-07-20",
        "A floating IP can have a QoS policy."),
    Extension::new("qos-gateway-ip", "Router gateway IP QoS", "2018-02-24",
        "A router's gateway can have a QoS policy."),
    Extension::new("qos-port-network-policy", "QoS port network policy ID", "2019-11-01",
        "A port shows its network's QoS policy."),
];
