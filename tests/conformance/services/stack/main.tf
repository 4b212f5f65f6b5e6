# A three-tier site. An administrator makes the provider side, and a plain member the rest.
# `-var phase=2` changes nearly every resource in place.
terraform {
  required_providers {
    openstack = { source = "registry.terraform.io/hashicorp/openstack", version = "1.31.0" }
  }
}
variable "phase" {
  type    = number
  default = 1
}
variable "demo_project" { type = string }
locals { two = var.phase == 2 }

provider "openstack" { alias = "admin" } # It logs in with the OS_ variables.
provider "openstack" {
  user_name   = "stack"
  password    = "stack-password"
  tenant_name = "stack"
}

# ---- The administrator's part
resource "openstack_networking_quota_v2" "demo" {
  provider            = openstack.admin
  project_id          = var.demo_project
  network             = local.two ? 30 : 20
  subnet              = 20
  port                = 200
  router              = 5
  floatingip          = 10
  security_group      = 20
  security_group_rule = 200
  rbac_policy         = 10
  subnetpool          = 5
}
resource "openstack_networking_network_v2" "public" {
  provider = openstack.admin
  name     = "tf-public"
  external = true
  segments { # The provider sends segmentation_id 0 for "none".
    network_type     = "flat"
    physical_network = "physnet2"
  }
}
resource "openstack_networking_subnet_v2" "public" {
  provider    = openstack.admin
  name        = "tf-public"
  network_id  = openstack_networking_network_v2.public.id
  cidr        = "203.0.113.0/24"
  enable_dhcp = false
  allocation_pool {
    start = "203.0.113.100"
    end   = local.two ? "203.0.113.220" : "203.0.113.200"
  }
}
resource "openstack_networking_network_v2" "storage" {
  provider = openstack.admin
  name     = "tf-storage"
  mtu      = local.two ? 1400 : 1500
  segments {
    network_type     = "vlan"
    physical_network = "physnet1"
    segmentation_id  = 1234
  }
}
resource "openstack_networking_rbac_policy_v2" "storage" {
  provider      = openstack.admin
  action        = "access_as_shared"
  object_type   = "network"
  object_id     = openstack_networking_network_v2.storage.id
  target_tenant = var.demo_project
}
resource "openstack_networking_qos_policy_v2" "gold" {
  provider    = openstack.admin
  name        = "tf-gold"
  description = local.two ? "changed" : "gold"
  shared      = true
}
resource "openstack_networking_qos_bandwidth_limit_rule_v2" "gold" {
  provider       = openstack.admin
  qos_policy_id  = openstack_networking_qos_policy_v2.gold.id
  max_kbps       = local.two ? 200000 : 100000
  max_burst_kbps = 8000
  direction      = "egress"
}
resource "openstack_networking_qos_dscp_marking_rule_v2" "gold" {
  provider      = openstack.admin
  qos_policy_id = openstack_networking_qos_policy_v2.gold.id
  dscp_mark     = local.two ? 20 : 26
}
resource "openstack_networking_qos_policy_v2" "floor" {
  provider = openstack.admin
  name     = "tf-floor"
}
resource "openstack_networking_qos_minimum_bandwidth_rule_v2" "floor" {
  provider      = openstack.admin
  qos_policy_id = openstack_networking_qos_policy_v2.floor.id
  min_kbps      = local.two ? 300 : 200
}
resource "openstack_networking_port_v2" "appliance" {
  provider       = openstack.admin
  name           = "tf-appliance"
  network_id     = openstack_networking_network_v2.storage.id
  admin_state_up = true
  no_fixed_ip    = true
  device_owner   = "compute:nova"
  binding {
    host_id   = "gw1"
    vnic_type = "normal"
  }
}
resource "openstack_networking_router_v2" "ops" {
  provider            = openstack.admin
  name                = "tf-ops"
  admin_state_up      = true
  external_network_id = openstack_networking_network_v2.public.id
  enable_snat         = !local.two
  external_fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.public.id
    ip_address = local.two ? "203.0.113.11" : "203.0.113.10"
  }
}

# ---- The member's part
data "openstack_networking_network_v2" "public" {
  name       = "tf-public"
  external   = true
  depends_on = [openstack_networking_subnet_v2.public, openstack_networking_quota_v2.demo]
}
resource "openstack_networking_addressscope_v2" "corp" {
  name       = local.two ? "tf-corp2" : "tf-corp"
  ip_version = 4
}
resource "openstack_networking_subnetpool_v2" "corp" {
  name              = "tf-corp"
  prefixes          = local.two ? ["10.64.0.0/16", "10.70.0.0/16"] : ["10.64.0.0/16"]
  default_prefixlen = 24
  min_prefixlen     = 20
  max_prefixlen     = 28
  default_quota     = local.two ? 8192 : 4096
  address_scope_id  = openstack_networking_addressscope_v2.corp.id
  tags              = ["corp"]
}
resource "openstack_networking_network_v2" "tier" {
  for_each       = toset(["web", "app", "db"])
  name           = "tf-${each.key}"
  description    = local.two ? "" : "the ${each.key} tier"
  admin_state_up = true
  dns_domain     = "${each.key}.example.org."
  mtu            = local.two ? 1300 : 1400
  qos_policy_id  = each.key == "db" && !local.two ? openstack_networking_qos_policy_v2.gold.id : null
  tags           = local.two ? ["prod", "v2"] : ["prod", each.key]
}
resource "openstack_networking_subnet_v2" "web" {
  name            = "tf-web"
  network_id      = openstack_networking_network_v2.tier["web"].id
  cidr            = "10.1.0.0/24"
  dns_nameservers = local.two ? ["192.0.2.9", "192.0.2.53"] : ["192.0.2.53", "192.0.2.9"]
  tags            = ["web"]
  allocation_pool {
    start = "10.1.0.100"
    end   = "10.1.0.150"
  }
  allocation_pool {
    start = "10.1.0.10"
    end   = "10.1.0.50"
  }
}
resource "openstack_networking_subnet_v2" "web6" {
  name              = "tf-web6"
  network_id        = openstack_networking_network_v2.tier["web"].id
  cidr              = "fd00:1::/64"
  ip_version        = 6
  ipv6_address_mode = "slaac"
  ipv6_ra_mode      = "slaac"
}
resource "openstack_networking_subnet_v2" "app" {
  name          = "tf-app"
  network_id    = openstack_networking_network_v2.tier["app"].id
  subnetpool_id = openstack_networking_subnetpool_v2.corp.id
  prefix_length = 26
}
resource "openstack_networking_subnet_v2" "db" {
  name        = "tf-db"
  network_id  = openstack_networking_network_v2.tier["db"].id
  cidr        = "10.3.0.0/24"
  no_gateway  = true
  enable_dhcp = !local.two
}
resource "openstack_networking_subnet_route_v2" "web" {
  for_each         = toset(["10.9.0.0/24", "10.8.0.0/24"])
  subnet_id        = openstack_networking_subnet_v2.web.id
  destination_cidr = each.key
  next_hop         = "10.1.0.254"
}
resource "openstack_networking_router_v2" "edge" {
  name                = "tf-edge" # Never changed: provider 1.31 then sends routes: null, which wipes them, on Neutron too.
  admin_state_up      = true
  external_network_id = data.openstack_networking_network_v2.public.id
  tags                = ["edge"]
}
resource "openstack_networking_router_interface_v2" "edge" {
  for_each  = { web = openstack_networking_subnet_v2.web.id, web6 = openstack_networking_subnet_v2.web6.id, app = openstack_networking_subnet_v2.app.id }
  router_id = openstack_networking_router_v2.edge.id
  subnet_id = each.value
}
resource "openstack_networking_port_v2" "db_router" {
  name           = "tf-db-router"
  network_id     = openstack_networking_network_v2.tier["db"].id
  admin_state_up = true
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.db.id
    ip_address = "10.3.0.254"
  }
}
resource "openstack_networking_router_interface_v2" "db" {
  router_id = openstack_networking_router_v2.edge.id
  port_id   = openstack_networking_port_v2.db_router.id
}
resource "openstack_networking_router_route_v2" "office" {
  for_each         = toset(["172.16.0.0/16", "172.17.0.0/16"])
  router_id        = openstack_networking_router_v2.edge.id
  destination_cidr = each.key
  next_hop         = "10.1.0.254"
  depends_on       = [openstack_networking_router_interface_v2.edge]
}
resource "openstack_networking_secgroup_v2" "web" {
  name        = "tf-web"
  description = local.two ? "web 2" : "web"
  tags        = ["web"]
}
resource "openstack_networking_secgroup_v2" "db" {
  name                 = "tf-db"
  delete_default_rules = true
}
resource "openstack_networking_secgroup_rule_v2" "web" {
  for_each = {
    https   = ["IPv4", "tcp", 443, 443, "0.0.0.0/0"]
    https6  = ["IPv6", "tcp", 443, 443, "::/0"]
    ssh     = ["IPv4", "tcp", 22, 22, local.two ? "192.0.2.8/32" : "192.0.2.7/32"]
    bare    = ["IPv4", "tcp", 23, 23, "192.0.2.7/24"]
    ping    = ["IPv4", "icmp", null, null, "0.0.0.0/0"]
    echo    = ["IPv4", "icmp", 8, 0, "10.0.0.0/8"]
    ping6   = ["IPv6", "ipv6-icmp", null, null, "::/0"]
    vrrp    = ["IPv4", "112", null, null, "10.1.0.0/24"]
    number  = ["IPv4", "6", 8080, 8080, "10.1.0.0/24"]
    upper6  = ["IPv6", "tcp", 22, 22, "2001:DB8::/32"]
  }
  security_group_id = openstack_networking_secgroup_v2.web.id
  direction         = "ingress"
  description       = each.key
  ethertype         = each.value[0]
  protocol          = each.value[1]
  port_range_min    = each.value[2]
  port_range_max    = each.value[3]
  remote_ip_prefix  = each.value[4]
}
resource "openstack_networking_secgroup_rule_v2" "db" {
  security_group_id = openstack_networking_secgroup_v2.db.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 5432
  port_range_max    = 5432
  remote_group_id   = openstack_networking_secgroup_v2.web.id
}
resource "openstack_networking_port_v2" "vip" {
  name           = "tf-vip"
  network_id     = openstack_networking_network_v2.tier["web"].id
  admin_state_up = true
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.web.id
    ip_address = "10.1.0.200"
  }
  depends_on = [openstack_networking_subnet_v2.web6]
}
resource "openstack_networking_port_v2" "web" {
  count              = local.two ? 4 : 3
  name               = "tf-web-${count.index}"
  network_id         = openstack_networking_network_v2.tier["web"].id
  admin_state_up     = true
  dns_name           = local.two ? "www${count.index}" : "web${count.index}"
  qos_policy_id      = openstack_networking_qos_policy_v2.gold.id
  security_group_ids = local.two ? [openstack_networking_secgroup_v2.web.id, openstack_networking_secgroup_v2.db.id] : [openstack_networking_secgroup_v2.web.id]
  tags               = ["web"]
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.web.id
    ip_address = "10.1.0.${(local.two ? 70 : 60) + count.index}"
  }
  allowed_address_pairs { ip_address = "10.1.0.200" }
  allowed_address_pairs {
    ip_address  = "10.1.1.0/24"
    mac_address = "fa:16:3e:00:00:0${count.index + 1}"
  }
  extra_dhcp_option {
    name  = local.two ? "ntp-server" : "tftp-server"
    value = "10.1.0.5"
  }
  extra_dhcp_option {
    name  = "bootfile-name"
    value = "pxelinux.0"
  }
  depends_on = [openstack_networking_subnet_v2.web6]
}
resource "openstack_networking_port_v2" "open" {
  name                  = "tf-open"
  mac_address           = "fa:16:3e:aa:bb:cc"
  network_id            = openstack_networking_network_v2.tier["app"].id
  admin_state_up        = !local.two
  port_security_enabled = local.two
  no_security_groups    = true
  depends_on            = [openstack_networking_subnet_v2.app]
}
resource "openstack_networking_port_v2" "plain" {
  for_each       = toset(["parent", "sub1", "sub2", "late"])
  name           = "tf-${each.key}"
  network_id     = openstack_networking_network_v2.tier[each.key == "sub2" ? "db" : "app"].id
  admin_state_up = true
  depends_on     = [openstack_networking_subnet_v2.app, openstack_networking_subnet_v2.db]
}
resource "openstack_networking_port_secgroup_associate_v2" "late" {
  port_id            = openstack_networking_port_v2.plain["late"].id
  security_group_ids = [local.two ? openstack_networking_secgroup_v2.web.id : openstack_networking_secgroup_v2.db.id]
}
resource "openstack_networking_trunk_v2" "k8s" {
  name           = "tf-k8s"
  admin_state_up = true
  port_id        = openstack_networking_port_v2.plain["parent"].id
  tags           = ["k8s"]
  dynamic "sub_port" {
    for_each = local.two ? { sub1 = 11, sub2 = 20 } : { sub1 = 10 }
    content {
      port_id           = openstack_networking_port_v2.plain[sub_port.key].id
      segmentation_id   = sub_port.value
      segmentation_type = "vlan"
    }
  }
}
resource "openstack_networking_floatingip_v2" "vip" {
  pool        = data.openstack_networking_network_v2.public.name
  description = local.two ? "moved" : "vip"
  port_id     = local.two ? openstack_networking_port_v2.plain["late"].id : openstack_networking_port_v2.vip.id
  tags        = ["vip"]
  depends_on  = [openstack_networking_router_interface_v2.edge]
  lifecycle { ignore_changes = [fixed_ip] }
}
resource "openstack_networking_floatingip_v2" "spare" {
  pool = data.openstack_networking_network_v2.public.name
}
resource "openstack_networking_floatingip_associate_v2" "spare" {
  floating_ip = openstack_networking_floatingip_v2.spare.address
  port_id     = openstack_networking_port_v2.plain["parent"].id
  depends_on  = [openstack_networking_router_interface_v2.edge]
}
