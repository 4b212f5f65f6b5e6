# A topology made with the network modules of openstack.cloud, for ansible.sh.
# Tasks run as a member of the project unless they say "cloud: admin".
# The quota module is left out because it needs Nova. The collection has none for QoS.

- name: Build
  tags: build
  hosts: localhost
  gather_facts: false
  collections: [openstack.cloud]
  tasks:
    - name: External network
      network:
        cloud: admin
        project: ansible
        name: uplink
        external: true
        provider_network_type: vlan
        provider_physical_network: "{{ physnet }}"
        provider_segmentation_id: 1901
    - name: External subnet
      subnet:
        cloud: admin
        project: ansible
        name: uplink-v4
        network: uplink
        cidr: 198.18.0.0/24
        is_dhcp_enabled: false
        allocation_pools: [{start: 198.18.0.10, end: 198.18.0.99}]

    # Without provider fields: a second segment hides them, and the module then tries to set them.
    - name: Network of two segments
      network: {name: racks}
    - name: Second segment
      network_segment:
        cloud: admin
        name: rack-2
        network: racks
        network_type: vlan
        physical_network: "{{ physnet }}"
        segmentation_id: 1902
      register: segment
    - name: Subnet on that segment
      subnet:
        cloud: admin
        project: ansible
        name: rack-2-v4
        network: racks
        network_segment: rack-2
        cidr: 10.30.2.0/24
      register: rack_subnet

    - name: Address scope
      address_scope: {name: site}
      register: scope
    - name: Subnet pool
      subnet_pool:
        name: site-v4
        address_scope: site
        prefixes: [10.20.0.0/16]
        default_prefix_length: 26
        minimum_prefix_length: 24
        maximum_prefix_length: 28
      register: pool

    - name: Front network
      network: {name: front, mtu: 1400, dns_domain: front.example.test., tags: [web, blue]}
    - name: Front IPv4 subnet
      subnet:
        name: front-v4
        network: front
        cidr: 10.10.0.0/24
        dns_nameservers: [192.0.2.53]
        host_routes: [{destination: 10.99.0.0/24, nexthop: 10.10.0.254}]
        tags: [web]
      register: front_subnet
    - name: Back network
      network: {name: back, mtu: 1400, port_security_enabled: false}
      register: back
    - name: Back subnet, from the pool
      subnet: {name: back-v4, network: back, subnet_pool: site-v4}
    # Not on the front network: the port module takes a SLAAC address for a difference to mend.
    - name: Back IPv6 subnet
      subnet:
        name: back-v6
        network: back
        ip_version: 6
        cidr: 2001:db8:10::/64
        ipv6_ra_mode: slaac
        ipv6_address_mode: slaac
    - name: Back network shared with everybody
      neutron_rbac_policy:
        cloud: admin
        project_id: "{{ project_id }}"
        object_type: network
        object_id: "{{ back.id }}"
        action: access_as_shared
        target_all_project: true

    - name: Router
      router:
        name: edge
        network: uplink
        interfaces: [front-v4, back-v4, back-v6]
        tags: [blue]
      register: edge

    - name: Security group with its rules
      security_group:
        name: web
        description: Web servers
        security_group_rules:
          - {protocol: tcp, port_range_min: 443, port_range_max: 443, remote_ip_prefix: 0.0.0.0/0}
          - {direction: egress, ether_type: IPv6}
      register: web_group
    - name: Stateless security group
      security_group: {name: database, stateful: false}
    - name: Rule that names another group
      security_group_rule: &rule
        security_group: database
        protocol: tcp
        port_range_min: 5432
        port_range_max: 5432
        remote_group: web
    - name: Address group
      resource:
        service: network
        type: address_group
        attributes: {name: offices, addresses: [192.0.2.0/25]}

    # This module needs its full name, as "port" is also a keyword of tasks.
    - name: Web port
      openstack.cloud.port:
        name: web
        network: front
        mac_address: fa:16:3e:00:10:10
        fixed_ips: [{ip_address: 10.10.0.10, subnet_id: "{{ front_subnet.id }}"}]
        security_groups: [web]
        allowed_address_pairs: [{ip_address: 10.10.0.200, mac_address: "fa:16:3e:00:10:10"}]
        extra_dhcp_opts: [{opt_name: ntp-server, opt_value: 192.0.2.123, ip_version: 4}]
      register: web
    - name: Database port
      openstack.cloud.port: {name: database, network: front, security_groups: [database]}
    - name: Subport
      openstack.cloud.port: {name: storage, network: back}
      register: storage
    - name: Trunk
      trunk:
        name: database
        port: database
        sub_ports: [{port: storage, segmentation_type: vlan, segmentation_id: 100}]
      register: trunk

    # Without a server, floating_ip needs the address, which only an admin may choose.
    - name: Floating IPs
      resource:
        cloud: admin
        service: network
        type: ip
        attributes:
          project_id: "{{ project_id }}"
          floating_network_id: "{{ edge.router.external_gateway_info.network_id }}"
          floating_ip_address: "{{ item }}"
      loop: &addresses [198.18.0.200, 198.18.0.201]
    - name: Port forwarding
      port_forwarding: &forwarding
        floating_ip: 198.18.0.200
        protocol: tcp
        external_protocol_port: 15432
        network_port: database
        internal_protocol_port: 5432
    - name: Floating IP of the web port
      floating_ip:
        network: uplink
        floating_ip_address: 198.18.0.201
        nat_destination: front
        fixed_address: 10.10.0.10

    - {name: Read the network, networks_info: {name: front}, register: networks}
    - {name: Read the subnet, subnets_info: {name: back-v4}, register: subnets}
    - {name: Read the router, routers_info: {name: edge}, register: routers}
    - {name: Read the group, security_group_info: {name: database}, register: groups_read}
    - {name: Read the floating IP, floating_ip_info: {port: web}, register: ips}
    - name: Read the router's ports
      port_info: {filters: {device_id: "{{ edge.router.id }}"}}
      register: ports
    - name: Read the rule
      security_group_rule_info: {security_group: database, direction: ingress}
      register: rules
    - name: Read the sharing
      neutron_rbac_policies_info: {object_id: "{{ back.id }}"}
      register: policies
    - name: Read the forwarding
      port_forwarding_info: {floating_ip: 198.18.0.200}
      register: forwardings
    - name: Everything reads back as it was asked for
      ansible.builtin.assert:
        that:
          - networks.networks | map(attribute='mtu') == [1400]
          - networks.networks[0].tags | sort == ['blue', 'web']
          - networks.networks[0].subnet_ids == [front_subnet.id]
          - subnets.subnets | map(attribute='cidr') == ['10.20.0.0/26']
          - pool.subnet_pool.address_scope_id == scope.address_scope.id
          - rack_subnet.subnet.segment_id == segment.id
          - routers.routers[0].external_gateway_info.enable_snat
          - ports.ports | selectattr('device_owner', '==', 'network:router_interface') | length == 3
          - groups_read.security_groups | map(attribute='stateful') == [false]
          - rules.security_group_rules | map(attribute='remote_group_id')
            == [web_group.security_group.id]
          - web.port.security_group_ids == [web_group.security_group.id]
          - trunk.trunk.sub_ports | map(attribute='port_id') == [storage.port.id]
          - ips.floating_ips | map(attribute='router_id') == [edge.router.id]
          - forwardings.port_forwardings | map(attribute='internal_port') == [5432]
          - policies.rbac_policies | map(attribute='target_project_id') == ['*']

- name: Tear down
  tags: teardown
  hosts: localhost
  gather_facts: false
  collections: [openstack.cloud]
  tasks:
    - {name: Port forwarding, port_forwarding: {<<: *forwarding, state: absent}}
    - name: Floating IPs
      floating_ip:
        network: uplink
        floating_ip_address: "{{ item }}"
        purge: true
        state: absent
      loop: *addresses
    - {name: Trunk, trunk: {name: database, state: absent}}
    - name: Ports
      openstack.cloud.port: {name: "{{ item }}", state: absent}
      loop: [web, database, storage]
    - {name: Router, router: {name: edge, state: absent}}
    - name: Rule
      security_group_rule: {<<: *rule, state: absent}
    - name: Security groups
      security_group: {name: "{{ item }}", state: absent}
      loop: [database, web]
    - name: Address group
      resource: {service: network, type: address_group, attributes: {name: offices}, state: absent}
    - name: Find the sharing
      neutron_rbac_policies_info: {action: access_as_shared}
      register: policies
    - name: Sharing
      neutron_rbac_policy: {id: "{{ item }}", state: absent}
      loop: "{{ policies.rbac_policies | map(attribute='id') }}"
    # The other subnets go with their networks.
    - name: Subnets
      subnet: {name: "{{ item }}", state: absent}
      loop: [back-v4, rack-2-v4]
    - {name: Segment, network_segment: {cloud: admin, name: rack-2, state: absent}}
    - name: Networks
      network: {name: "{{ item }}", state: absent}
      loop: [front, back, racks, uplink]
    - {name: Subnet pool, subnet_pool: {name: site-v4, state: absent}}
    - {name: Address scope, address_scope: {name: site, state: absent}}
