//! QoS rules: the limits, marks and guarantees that make up a QoS policy.

mod api;
pub mod ovn;
mod policy;
mod record;
mod rule_types;

use crate::kinds::Declaration;
use crate::ovn::Rendering;
use crate::rest::{Extension, Watchable};
pub use api::DSCP_MARKS;
pub use record::{QosDirection, QosRule, QosRuleType};

pub const DECLARATION: Declaration<QosRule> = Declaration {
    operations: Some(api::operations),
    watch: Some(Watchable::of::<QosRule>()),
    quotas: &[],
    extensions: EXTENSIONS,
    rendering: Rendering {
        own_rows: None,
        dependents: Some(ovn::dependents),
        site_rows: None,
        dns_records: None,
    },
};

#[rustfmt::skip]
const EXTENSIONS: &[Extension] = &[
    Extension::new("qos-bw-limit-direction", "Direction for QoS bandwidth limit rule", "2017-04-10",
        "A bandwidth limit can be on ingress."),
    Extension::new("qos-bw-minimum-ingress", "Ingress direction for QoS minimum bandwidth rule", "2018-07-09",
        "A minimum bandwidth can be on ingress, which OVN does not enforce."),
    Extension::new("qos-pps", "QoS Rule Type Packet per Second Extension", "2021-05-12",
        "Packet rate limit rules, which OVN cannot apply to a port."),
    Extension::new("qos-pps-minimum", "QoS minimum packet rate rule", "2021-07-14",
        "Minimum packet rate rules, which OVN cannot apply to a port."),
    Extension::new("qos-pps-minimum-rule-alias", "QoS minimum packet rate rule alias", "2021-10-22",
        "Reaches such a rule by its id alone."),
    Extension::new("qos-rule-type-details", "Details of QoS rule types", "2017-06-22",
        "Shows the values that a type of QoS rule takes."),
    Extension::new("qos-rule-type-filter", "Allow to filter the list of QoS rule types", "2022-02-02",
        "Lists the types of QoS rule that OVN cannot apply, too."),
    Extension::new("qos-rules-alias", "Quality of Service rules alias API", "2018-10-07",
        "Reaches a QoS rule by its id alone."),
];
