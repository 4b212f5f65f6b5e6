# A site's policy: network administrators, auditors, and fewer rights for members.
context_with_global_access: role:auditor
netadmin: role:NetAdmin and project_id:%(project_id)s
admin_or_netadmin: rule:admin_only or rule:netadmin
own_reader: rule:admin_only or role:auditor or (role:reader and project_id:%(project_id)s)

# Auditors read across projects.
get_network: rule:own_reader or rule:service_api or rule:shared or rule:external
get_subnet: rule:own_reader or rule:shared
get_port: rule:own_reader or rule:service_api
get_router: rule:own_reader
get_floatingip: rule:own_reader
get_security_group: rule:own_reader
get_agent: rule:admin_only or role:auditor
get_quota: rule:admin_only or role:auditor
get_network_ip_availability: rule:admin_only or role:auditor
get_l3-agents: rule:admin_only or role:auditor

# Only network administrators shape the way out.
create_router: rule:admin_or_netadmin
update_router: rule:admin_or_netadmin
delete_router: rule:admin_or_netadmin
add_extraroutes: rule:admin_or_netadmin
remove_router_interface: rule:admin_or_netadmin
add_external_gateways: rule:admin_only
create_router:external_gateway_info: rule:admin_or_netadmin
create_router:external_gateway_info:network_id: rule:admin_or_netadmin
create_router:external_gateway_info:enable_snat: rule:admin_or_netadmin
create_floatingip: [["rule:admin_only"], ["role:manager", "rule:owner"], ["rule:netadmin"]]
create_floatingip_port_forwarding: rule:admin_only or (role:netadmin and rule:ext_parent_owner)
create_network: rule:admin_or_netadmin or (role:member and rule:owner)
create_network:shared: rule:admin_or_netadmin
create_network:provider:network_type: rule:admin_or_netadmin and not field:networks:provider:network_type=flat
create_network:mtu: rule:admin_or_netadmin
get_network:provider:network_type: rule:admin_or_netadmin
get_segment: rule:admin_only or role:netadmin
create_policy: rule:admin_or_netadmin
update_policy_dscp_marking_rule: rule:admin_only or (role:member and rule:ext_parent_owner)
get_alias_bandwidth_limit_rule: rule:admin_only

# Members lose some rights, and gain others.
create_port:allowed_address_pairs:mac_address: rule:admin_only
create_port:qos_policy_id: rule:admin_only
create_port:binding:vnic_type: rule:admin_only or 'direct':%(binding:vnic_type)s and role:manager
get_port:binding:host_id: rule:admin_only or rule:service_api or (role:manager and rule:network_owner)
get_port:mac_address: rule:admin_only or rule:service_api or role:member
update_port: rule:admin_only or rule:service_api or (role:member and rule:owner and not field:port:device_owner=~^trunk:)
create_trunk: rule:admin_only or (role:manager and rule:owner)
get_subports: rule:admin_only or role:member
delete_security_group_rule: rule:admin_only or (role:member and rule:sg_owner and not rule:rule_default_sg)
create_rbac_policy:action: rule:admin_only or field:rbac_policies:action=access_as_shared
add_addresses: rule:admin_only
onboard_network_subnets: "!"
get_flavor: ""
get_log: rule:own_reader
update_network:tags: rule:admin_or_netadmin
delete_routers_tags: rule:admin_or_netadmin
