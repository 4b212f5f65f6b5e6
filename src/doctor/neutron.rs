//! The check that no Neutron runs beside a cloud that was adopted from it.

use super::Check;
use crate::kinds::NeutronCloud;
use crate::types::Time;

pub fn examine(cloud: &NeutronCloud, mut check: Check<'_>) {
    match &cloud.last_sign {
        Some(sign) if sign.is_recent(Time::now()) => check.fail(
            format!("Neutron was running at {}: {}", sign.at, sign.description),
            "Stop and disable all of its processes. Then look in OVN for ports that it made, which nucleon does not list.",
        ),
        Some(sign) => check.pass(format!("none has been seen running since {}", sign.at)),
        None => check.pass("none has been seen running since the import"),
    }
}
