# The request body that the API reference shows for each call. A test sends every one.

POST /tags: {tags: [production]}
PUT /tags: {tags: [production, web]}

POST /networks: {network: {name: blue}}
PUT /networks/{id}: {network: {name: green}}
POST /subnets: {subnet: {name: blue-v4, network_id: NETWORK_ID, ip_version: 4, cidr: 10.7.0.0/24}}
PUT /subnets/{id}: {subnet: {dns_nameservers: [192.0.2.53]}}
POST /segments: {segment: {name: overlay, network_id: NETWORK_ID, network_type: geneve}}
PUT /segments/{id}: {segment: {name: rack-2}}
POST /network-segment-ranges:
  network_segment_range: {name: spare, shared: true, network_type: geneve, minimum: 100000, maximum: 100999}
PUT /network-segment-ranges/{id}: {network_segment_range: {name: reserve}}

POST /address-scopes: {address_scope: {name: corporate, ip_version: 4}}
PUT /address-scopes/{id}: {address_scope: {name: campus}}
POST /subnetpools: {subnetpool: {name: internal, prefixes: [10.128.0.0/16], default_prefixlen: 24}}
PUT /subnetpools/{id}: {subnetpool: {default_prefixlen: 26}}
PUT /subnetpools/{id}/add_prefixes: {prefixes: [10.130.0.0/16]}
PUT /subnetpools/{id}/remove_prefixes: {prefixes: [10.130.0.0/16]}
PUT /subnetpools/{id}/onboard_network_subnets: {network_id: NETWORK_ID}

POST /ports: {port: {name: web-1, network_id: NETWORK_ID}}
PUT /ports/{id}: {port: {name: web-2}}
POST /ports/{port}/bindings: {binding: {host: HOST_NAME}}
PUT /ports/{port}/bindings/{host}: {binding: {vnic_type: normal}}
POST /trunks: {trunk: {name: web-trunk, port_id: PORT_ID}}
PUT /trunks/{id}: {trunk: {name: app-trunk}}
PUT /trunks/{id}/add_subports:
  sub_ports: [{port_id: SUBPORT_ID, segmentation_type: vlan, segmentation_id: 100}]
PUT /trunks/{id}/remove_subports: {sub_ports: [{port_id: SUBPORT_ID}]}

POST /security-groups: {security_group: {name: web}}
PUT /security-groups/{id}: {security_group: {description: Web servers}}
POST /security-group-rules:
  security_group_rule:
    {security_group_id: SECURITY_GROUP_ID, direction: ingress, protocol: tcp, port_range_min: 443, port_range_max: 443}
POST /default-security-group-rules: {default_security_group_rule: {direction: ingress, protocol: icmp}}
POST /security-groups-default-statefulness: {security_groups_default_statefulness: {stateful: true}}
PUT /security-groups-default-statefulness/{id}: {security_groups_default_statefulness: {stateful: true}}
POST /fwaas/firewall_rules: {firewall_rule: {name: ssh, action: allow, protocol: tcp, destination_port: "22"}}
PUT /fwaas/firewall_rules/{id}: {firewall_rule: {source_ip_address: 192.0.2.0/24}}
POST /fwaas/firewall_policies: {firewall_policy: {name: inbound, firewall_rules: [FIREWALL_RULE_ID]}}
PUT /fwaas/firewall_policies/{id}: {firewall_policy: {audited: true}}
PUT /fwaas/firewall_policies/{id}/insert_rule: {firewall_rule_id: FIREWALL_RULE_ID}
PUT /fwaas/firewall_policies/{id}/remove_rule: {firewall_rule_id: FIREWALL_RULE_ID}
POST /fwaas/firewall_groups: {firewall_group: {name: edge, ingress_firewall_policy_id: FIREWALL_POLICY_ID}}
PUT /fwaas/firewall_groups/{id}: {firewall_group: {egress_firewall_policy_id: FIREWALL_POLICY_ID}}
POST /taas/tap_mirrors:
  tap_mirror: {port_id: PORT_ID, directions: {IN: 7001, OUT: 7002}, remote_ip: 192.0.2.9, mirror_type: gre}
PUT /taas/tap_mirrors/{id}: {tap_mirror: {name: web-capture}}
POST /address-groups: {address_group: {name: offices, addresses: [192.0.2.0/24]}}
PUT /address-groups/{id}: {address_group: {name: branches}}
PUT /address-groups/{id}/add_addresses: {addresses: [198.51.100.0/24]}
PUT /address-groups/{id}/remove_addresses: {addresses: [198.51.100.0/24]}
POST /log/logs: {log: {name: drops, resource_type: security_group, resource_id: SECURITY_GROUP_ID, event: DROP}}
PUT /log/logs/{id}: {log: {enabled: false}}

POST /routers: {router: {name: edge}}
PUT /routers/{id}: {router: {external_gateway_info: {network_id: EXTERNAL_NETWORK_ID}}}
PUT /routers/{id}/add_router_interface: {subnet_id: SUBNET_ID}
PUT /routers/{id}/remove_router_interface: {subnet_id: SUBNET_ID}
PUT /routers/{id}/add_extraroutes: {router: {routes: [{destination: 10.9.0.0/16, nexthop: NEXT_HOP}]}}
PUT /routers/{id}/remove_extraroutes: {router: {routes: [{destination: 10.9.0.0/16, nexthop: NEXT_HOP}]}}
PUT /routers/{id}/add_external_gateways: {router: {external_gateways: [{network_id: EXTERNAL_NETWORK_ID}]}}
PUT /routers/{id}/update_external_gateways: {router: {external_gateways: [{network_id: EXTERNAL_NETWORK_ID}]}}
PUT /routers/{id}/remove_external_gateways: {router: {external_gateways: [{network_id: EXTERNAL_NETWORK_ID}]}}
POST /floatingips: {floatingip: {floating_network_id: EXTERNAL_NETWORK_ID}}
PUT /floatingips/{id}: {floatingip: {port_id: PORT_ID}}
POST /floatingips/{parent}/port_forwardings:
  port_forwarding:
    {protocol: tcp, external_port: 2222, internal_port: 22, internal_port_id: PORT_ID, internal_ip_address: PORT_ADDRESS}
PUT /floatingips/{parent}/port_forwardings/{id}: {port_forwarding: {external_port: 2223}}
POST /flavors: {flavor: {name: standard, service_type: L3_ROUTER_NAT}}
PUT /flavors/{id}: {flavor: {description: The usual router}}
POST /flavors/{id}/service_profiles: {service_profile: {id: SERVICE_PROFILE_ID}}
POST /service_profiles: {service_profile: {description: OVN, metainfo: standard}}
PUT /service_profiles/{id}: {service_profile: {description: Routers of OVN}}

POST /qos/policies: {policy: {name: slow}}
PUT /qos/policies/{id}: {policy: {name: bronze}}
POST /qos/policies/{parent}/bandwidth_limit_rules: {bandwidth_limit_rule: {max_kbps: 10000, direction: egress}}
PUT /qos/policies/{parent}/bandwidth_limit_rules/{id}: {bandwidth_limit_rule: {max_kbps: 20000}}
PUT /qos/alias_bandwidth_limit_rules/{id}: {alias_bandwidth_limit_rule: {max_kbps: 20000}}
POST /qos/policies/{parent}/dscp_marking_rules: {dscp_marking_rule: {dscp_mark: 26}}
PUT /qos/policies/{parent}/dscp_marking_rules/{id}: {dscp_marking_rule: {dscp_mark: 46}}
PUT /qos/alias_dscp_marking_rules/{id}: {alias_dscp_marking_rule: {dscp_mark: 46}}
POST /qos/policies/{parent}/minimum_bandwidth_rules: {minimum_bandwidth_rule: {min_kbps: 1000, direction: egress}}
PUT /qos/policies/{parent}/minimum_bandwidth_rules/{id}: {minimum_bandwidth_rule: {min_kbps: 2000}}
PUT /qos/alias_minimum_bandwidth_rules/{id}: {alias_minimum_bandwidth_rule: {min_kbps: 2000}}
POST /qos/policies/{parent}/minimum_packet_rate_rules: {minimum_packet_rate_rule: {min_kpps: 10, direction: any}}
PUT /qos/policies/{parent}/minimum_packet_rate_rules/{id}: {minimum_packet_rate_rule: {min_kpps: 20}}
PUT /qos/alias_minimum_packet_rate_rules/{id}: {alias_minimum_packet_rate_rule: {min_kpps: 20}}
POST /qos/policies/{parent}/packet_rate_limit_rules: {packet_rate_limit_rule: {max_kpps: 100, direction: egress}}
PUT /qos/policies/{parent}/packet_rate_limit_rules/{id}: {packet_rate_limit_rule: {max_kpps: 200}}
PUT /qos/alias_packet_rate_limit_rules/{id}: {alias_packet_rate_limit_rule: {max_kpps: 200}}

POST /rbac-policies:
  rbac_policy: {object_type: network, object_id: NETWORK_ID, action: access_as_shared, target_tenant: PROJECT_ID}
PUT /rbac-policies/{id}: {rbac_policy: {target_tenant: PROJECT_ID}}
PUT /quotas/{project}: {quota: {port: 1000}}
POST /purge: {purge: {project_id: PROJECT_ID}}

PUT /agents/{id}: {agent: {description: Rack 2}}
POST /agents/{agent}/dhcp-networks: {network_id: NETWORK_ID}
POST /agents/{agent}/l3-routers: {router_id: ROUTER_ID}
PUT /agents/{agent}/l3-routers/{router}: {ha_chassis_priority: 10}
PUT /gateway-chassis/{agent}: {gateway_chassis: {drained: true}}
POST /gateway-rebalance: {rebalance: {limit: 1}}

POST /reachability: {reachability: {source_ip: 198.51.100.7, destination_port_id: PORT_ID, protocol: tcp, port: 22}}
POST /batch:
  batch:
    requests:
      - {name: net, method: POST, path: /v2.0/networks, body: {network: {name: shop}}}
      - method: POST
        path: /v2.0/subnets
        body: {subnet: {network_id: {$ref: net.network.id}, ip_version: 4, cidr: 10.8.0.0/24}}
