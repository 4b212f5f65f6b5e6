//! `[DEFAULT] external_dns_driver`, and the section `[designate]`.

use super::reader::{Reader, Section};
use super::values::http_url;
use super::{Error, Service};

#[derive(Clone, Debug)]
pub struct Designate {
    pub service: Service,
    /// `None` if no PTR records are to be published.
    pub reverse_zones: Option<ReverseZones>,
}

/// How the zones for PTR records are made.
#[derive(Clone, Debug)]
pub struct ReverseZones {
    /// The length of the prefix that one zone covers.
    pub ipv4_prefix: u8,
    pub ipv6_prefix: u8,
    pub email: Option<String>,
}

impl Designate {
    pub(super) fn read(reader: &Reader) -> Result<Option<Self>, Error> {
        let driver = reader.section("DEFAULT").text("external_dns_driver", "")?;
        if !driver.to_lowercase().ends_with("designate") {
            return Ok(None);
        }
        let section = reader.section("designate");
        let service = Service::read_at(&section, section.with("url", http_url)?)?;
        let zones = ReverseZones {
            ipv4_prefix: prefix(&section, "ipv4_ptr_zone_prefix_size", 8, 24)?.unwrap_or(24),
            ipv6_prefix: prefix(&section, "ipv6_ptr_zone_prefix_size", 4, 124)?.unwrap_or(120),
            email: section.get("ptr_zone_email")?,
        };
        Ok(Some(Self {
            service: section.required("auth_type", service)?,
            reverse_zones: section.flag("allow_reverse_dns_lookup", true)?.then_some(zones),
        }))
    }
}

/// Reads a prefix length that ends between two labels, each of which stands for `step` bits.
fn prefix(section: &Section<'_>, option: &str, step: u8, most: u8) -> Result<Option<u8>, Error> {
    section.with(option, |text| {
        let length = text.parse().ok().filter(|it| (step..=most).contains(it) && it % step == 0);
        length.ok_or(format!("expected a multiple of {step}, from {step} to {most}"))
    })
}
