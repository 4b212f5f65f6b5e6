//! Neutron's default policy, as one table.
//!
//! A row with no attribute governs the resource. A row with one applies as well, whenever that
//! attribute is shown, updated, or created with other than its default. `attribute:case` is
//! checked by the resource's own rules, for some values only. `*` is every resource.

use super::Who;

const ALL: Who = Who::ANYONE;
const NO: Who = Who::empty();
const A: Who = Who::ADMIN;
const S: Who = Who::SERVICE;
/// A manager, a member and a reader of the resource's project.
const G: Who = Who::MANAGER;
const M: Who = Who::MEMBER;
const R: Who = Who::READER;
/// A manager, a member and a reader of its parent's project.
const PG: Who = Who::PARENT_MANAGER;
const PM: Who = Who::PARENT_MEMBER;
const PR: Who = Who::PARENT_READER;
const PUBLIC: Who = Who::PUBLIC;
const GUEST: Who = Who::GUEST;
const OWN: Who = Who::INSIDER;
const ANY_R: Who = Who::ANY_READER;
const VIA_S: Who = Who::VIA_SERVICE;

macro_rules! table {
    ($($resource:literal $attribute:literal $([$($who:ident)+])+)*) => {
        &[$(($resource, $attribute, [$(NO$(.union($who))+),+])),*]
    };
}

pub const RULES: &[(&str, &str, [Who; 4])] = table! {
//  resource                      attribute                    read              create         update   delete
    "*"                           "nucleon:refusal"            [A]               [NO]           [NO]     [NO]

    "network"                     ""                           [A S R PUBLIC]    [A M]          [A M]    [A M]
    "network"                     "shared"                     [ALL]             [A]            [A]      [NO]
    "network"                     "router:external"            [ALL]             [A]            [A]      [NO]
    "network"                     "is_default"                 [ALL]             [A]            [A]      [NO]
    "network"                     "segments"                   [A]               [A]            [A]      [NO]
    "network"                     "provider:network_type"      [A]               [A]            [A]      [NO]
    "network"                     "provider:physical_network"  [A]               [A]            [A]      [NO]
    "network"                     "provider:segmentation_id"   [A]               [A]            [A]      [NO]
    "segment"                     ""                           [A]               [A]            [A]      [A]
    "network_ip_availability"     ""                           [A S]             [NO]           [NO]     [NO]
    "auto_allocated_topology"     ""                           [A R]             [NO]           [NO]     [A M]

    "subnet"                      ""                           [A S R PR PUBLIC] [A PM]         [A M PM] [A M PM]
    // Anyone may send null. Only an administrator can see a segment, and so name one.
    "subnet"                      "segment_id"                 [A]               [A]            [ALL]    [NO]

    "subnetpool"                  ""                           [A R PUBLIC]      [A M]          [A M]    [A M]
    "subnetpool"                  "shared"                     [ALL]             [A]            [NO]     [NO]
    "subnetpool"                  "is_default"                 [ALL]             [A]            [A]      [NO]
    "address_scope"               ""                           [A R PUBLIC]      [A M]          [A M]    [A M]
    "address_scope"               "shared"                     [ALL]             [A]            [A]      [NO]

    "port"                        ""                           [A S R PR]        [A S PM GUEST] [A S M]  [A S M PM]
    "port"                        "mac_address"                [ALL]             [A S PM]       [A S PG] [NO]
    "port"                        "fixed_ips"                  [ALL]             [ALL]          [A S PM] [NO]
    "port"                        "fixed_ips:ip_address"       [ALL]             [A S PM]       [A S PM] [NO]
    "port"                        "device_owner:network"       [ALL]             [A S PM]       [A S PM] [NO]
    "port"                        "device_owner:compute"       [ALL]             [ALL]          [ALL]    [A S VIA_S]
    "port"                        "port_security_enabled"      [ALL]             [A S PM]       [A S PM] [NO]
    "port"                        "allowed_address_pairs"      [ALL]             [A S PM]       [A S PM] [NO]
    "port"                        "binding:host_id"            [A S]             [A S]          [A S]    [NO]
    "port"                        "binding:profile"            [A S]             [S]            [S]      [NO]
    "port"                        "binding:vif_type"           [A S]             [NO]           [NO]     [NO]
    "port"                        "binding:vif_details"        [A S]             [NO]           [NO]     [NO]
    "port_binding"                ""                           [A S]             [S]            [S]      [S]
    "trunk"                       ""                           [A R]             [A M]          [A M]    [A M]

    "security_group"              ""                           [A R PUBLIC]      [A M]          [A M]    [A M]
    "security_group_rule"         ""                           [A R PR]          [A PM]         [A PM]   [A PM]
    "default_security_group_rule" ""                           [A ANY_R]         [A]            [NO]     [A]
    "default_statefulness"        ""                           [A R]             [A G]          [A G]    [A G]
    "address_group"               ""                           [A R PUBLIC]      [A M]          [A M]    [A M]
    "log"                         ""                           [A G]             [A G]          [A G]    [A G]

    "router"                      ""                           [A R]             [A M]          [A M]    [A M]
    "router"                      "external_gateway_info:snat" [ALL]             [A]            [A]      [NO]
    "router"                      "external_gateway_info:ips"  [ALL]             [A]            [A]      [NO]
    "router"                      "ha"                         [A]               [A]            [A]      [NO]
    "router"                      "enable_default_route_ecmp"  [ALL]             [A]            [A]      [NO]
    "router"                      "enable_default_route_bfd"   [ALL]             [A]            [A]      [NO]
    "flavor"                      ""                           [A ANY_R]         [A]            [A]      [A]
    "service_profile"             ""                           [A]               [A]            [A]      [A]

    "floatingip"                  ""                           [A R]             [A M]          [A M]    [A M]
    "floatingip"                  "floating_ip_address"        [ALL]             [A G]          [NO]     [NO]
    "port_forwarding"             ""                           [A PR]            [A PM]         [A PM]   [A PM]

    "qos_policy"                  ""                           [A R PUBLIC]      [A G]          [A G]    [A G]
    "qos_rule"                    ""                           [A PR]            [A PG]         [A PG]   [A PG]
    "rbac_policy"                 ""                           [A R]             [A M]          [A M]    [A M]
    "rbac_policy"                 "target_tenant:everyone"     [ALL]             [A]            [A]      [NO]

    "quota"                       ""                           [A OWN]           [NO]           [A]      [A]
    "agent"                       ""                           [A]               [NO]           [A]      [A]
    "agent_schedule"              ""                           [A]               [A]            [A]      [A]
    "floatingip_pool"             ""                           [A ANY_R]         [NO]           [NO]     [NO]
    "availability_zone"           ""                           [A ANY_R]         [NO]           [NO]     [NO]
    "service_provider"            ""                           [A ANY_R]         [NO]           [NO]     [NO]
    "rule_type"                   ""                           [A ANY_R]         [NO]           [NO]     [NO]
    "loggable_resource"           ""                           [A G]             [NO]           [NO]     [NO]
    "reachability"                ""                           [A S ANY_R]       [NO]           [NO]     [NO]
    "topology"                    ""                           [A R]             [NO]           [NO]     [NO]
    // What these show or do is governed by its own rows.
    "watch"                       ""                           [ALL]             [NO]           [NO]     [NO]
    "batch"                       ""                           [NO]              [ALL]          [NO]     [NO]
    "extension"                   ""                           [ALL]             [NO]           [NO]     [NO]
};
