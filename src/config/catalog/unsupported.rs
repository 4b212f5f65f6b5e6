//! The server's options with values that would change what users or packets see under Neutron, and that
//! nucleon cannot follow. Such a value draws a warning at start and from `nucleon doctor`.

use crate::config::values;

/// How far nucleon can follow one option.
pub struct Limit {
    /// The sections that have the option, with spaces between.
    pub sections: &'static str,
    pub option: &'static str,
    /// The values that ask for nothing but what nucleon does, with spaces between. Each item of a
    /// list is judged alone, and an empty value is always fine. A `*` at the end of one stands for
    /// any text.
    pub accepted: &'static str,
    /// What happens with any other value.
    pub effect: &'static str,
}

impl Limit {
    pub fn is_on(&self, section: &str, option: &str) -> bool {
        self.option == option && self.sections.split(' ').any(|it| it.eq_ignore_ascii_case(section))
    }

    pub fn accepts(&self, item: &str) -> bool {
        let item = item.to_lowercase();
        self.accepted.to_lowercase().split_whitespace().any(|accepted| match accepted {
            "true" | "false" => values::flag(&item) == values::flag(accepted),
            _ => {
                accepted.strip_suffix('*').map_or(item == accepted, |start| item.starts_with(start))
            }
        })
    }
}

pub fn find(section: &str, option: &str) -> Option<&'static Limit> {
    LIMITS.iter().find(|limit| limit.is_on(section, option))
}

const fn limit(
    sections: &'static str,
    option: &'static str,
    accepted: &'static str,
    effect: &'static str,
) -> Limit {
    Limit { sections, option, accepted, effect }
}

const NO_HEALTH_FILES: &str =
    "`/healthcheck` looks at no file. Drain a server in the proxy, or stop it.";
const OWN_TLS: &str = "TLS 1.2 and 1.3 are used, with OpenSSL's defaults.";

#[rustfmt::skip]
pub const LIMITS: &[Limit] = &[
    limit("DEFAULT", "core_plugin", "ml2 neutron.plugins.ml2.plugin.*",
        "nucleon does what ML2 does with the OVN driver."),
    limit("DEFAULT", "service_plugins",
        "auto_allocate flavors log network_ip_availability network_segment_range ovn-router
        neutron.services.placement_report.* placement
        port_forwarding qos revisions segments tag timestamp trunk networking_ovn.l3.*
        neutron.services.auto_allocate.* neutron.services.flavors.* neutron.services.logapi.*
        neutron.services.network_ip_availability.* neutron.services.network_segment_range.*
        neutron.services.ovn_l3.* neutron.services.portforwarding.* neutron.services.qos.*
        neutron.services.revisions.* neutron.services.segments.* neutron.services.tag.*
        neutron.services.timestamp.* neutron.services.trunk.*
        firewall_v2 neutron_fwaas.* taas tapmirror neutron_taas.* ovn-bgp neutron.services.bgp.*",
        "That plugin's API is not served."),
    limit("ml2", "mechanism_drivers", "baremetal logger ovn",
        "That driver binds no port and sets up no switch or network card. Ports that it has bound stay bound, and get DHCP and metadata from OVN."),
    limit("ml2", "extension_drivers",
        "dns dns_domain_keywords dns_domain_ports port_device_profile port_numa_affinity_policy
        port_hardware_offload_type port_security port_trusted qos subnet_dns_publish_fixed_ip
        tag_ports_during_bulk_creation uplink_status_propagation uplink_status_propagation_updatable",
        "That driver's attributes are refused. The drivers that nucleon has are on whether or not they are listed."),
    limit("ml2", "type_drivers", "flat geneve gre local vlan vxlan",
        "No network can have that type."),
    limit("DEFAULT", "api_extensions_path", "", "Python extensions are not loaded."),
    limit("DEFAULT", "config_dir", "", "The folder is not read. Name it with `--config-dir`."),
    limit("DEFAULT", "config_source", "", "Options come only from files and the environment."),
    limit("DEFAULT", "external_dns_driver", "designate neutron.services.externaldns.drivers.designate.*",
        "Names are published only in Designate."),
    limit("DEFAULT", "ipam_driver", "internal", "nucleon allocates addresses itself."),
    limit("DEFAULT experimental", "ipv6_pd_enabled", "false", "No subnet gets its prefix by delegation."),
    limit("DEFAULT", "max_routes", "30", "Set `[quotas] quota_router_route`, as Neutron 29 requires too."),
    limit("DEFAULT", "vlan_qinq", "true", "Networks may have `qinq`, unless the policy forbids it."),
    limit("DEFAULT", "vlan_transparent", "true", "Networks may have `vlan_transparent`, unless the policy forbids it."),
    limit("healthcheck", "allowed_source_ranges", "", "`/healthcheck` answers any client."),
    limit("healthcheck", "disable_by_file_path", "", NO_HEALTH_FILES),
    limit("healthcheck", "disable_by_file_paths", "", NO_HEALTH_FILES),
    limit("healthcheck", "enable_by_file_paths", "", NO_HEALTH_FILES),
    limit("keystone_authtoken", "enforce_token_bind", "disabled permissive", "A token's binding is not checked."),
    limit("designate ironic nova placement", "tls_ciphers", "", OWN_TLS),
    limit("designate ironic nova placement", "tls_min_version", "1.2", OWN_TLS),
    limit("oslo_messaging_rabbit", "tls_maximum_version", "1.3", OWN_TLS),
    limit("oslo_messaging_rabbit", "tls_minimum_version", "1.2", OWN_TLS),
    limit("quotas", "quota_driver", "neutron.db.quota.*", "nucleon counts resources itself."),
    limit("securitygroup", "enable_security_group", "true",
        "Security groups are enforced on every port that has port security."),
    limit("service_providers", "service_provider", "FIREWALL* LOADBALANCER* TAAS* VPN*",
        "Every router is OVN's. Other services' providers matter only with their plugins."),
    limit("ssl", "version", "TLSv1_2", OWN_TLS),
];
