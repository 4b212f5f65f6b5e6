CREATE TABLE `address_associations` (
  `address` varchar(64) NOT NULL,
  `address_group_id` varchar(36) NOT NULL,
  PRIMARY KEY (`address`,`address_group_id`),
  KEY `address_group_id` (`address_group_id`),
  CONSTRAINT `address_associations_ibfk_1` FOREIGN KEY (`address_group_id`) REFERENCES `address_groups` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `address_associations` VALUES
('198.18.0.7/32','2b7dc86d-f59a-476d-9331-bda1d9437785'),
('2001:db8:ffff::/64','2b7dc86d-f59a-476d-9331-bda1d9437785'),
('203.0.113.0/28','2b7dc86d-f59a-476d-9331-bda1d9437785');
CREATE TABLE `address_groups` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_address_groups0standard_attr_id` (`standard_attr_id`),
  KEY `ix_address_groups_project_id` (`project_id`),
  CONSTRAINT `address_groups_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `address_groups` VALUES
('5c6e433715ba4bdd977219d30e7a269f','2b7dc86d-f59a-476d-9331-bda1d9437785','offices',81),
('cf1822ffbc684778ab491044d5e34124','be08f7e2-7cb9-4244-a396-87a3883e8aef','nobody',82);
CREATE TABLE `address_scopes` (
  `id` varchar(36) NOT NULL,
  `name` varchar(255) NOT NULL,
  `project_id` varchar(255) DEFAULT NULL,
  `shared` tinyint(1) NOT NULL DEFAULT 0,
  `ip_version` int(11) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `ix_address_scopes_project_id` (`project_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `address_scopes` VALUES
('420db505-7f32-4082-8d08-68c389b6d49e','scope6','d95bafc8f2a4427b9cf4bb99f4bea973',0,6),
('bd6e28fa-c1e8-4297-a6f0-f34d48a87d94','scope4','d95bafc8f2a4427b9cf4bb99f4bea973',0,4),
('cc0201f7-4ecc-4943-b28c-7d80a01717ba','own-scope','cf1822ffbc684778ab491044d5e34124',0,4);
CREATE TABLE `addressgrouprbacs` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `target_project` varchar(255) NOT NULL,
  `action` varchar(255) NOT NULL,
  `object_id` varchar(36) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_addressgrouprbacs0target_project0object_id0action` (`target_project`,`object_id`,`action`),
  KEY `object_id` (`object_id`),
  KEY `ix_addressgrouprbacs_project_id` (`project_id`),
  KEY `ix_addressgrouprbacs_action` (`action`),
  KEY `ix_addressgrouprbacs_target_project` (`target_project`),
  CONSTRAINT `addressgrouprbacs_ibfk_1` FOREIGN KEY (`object_id`) REFERENCES `address_groups` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `addressgrouprbacs` VALUES
('5c6e433715ba4bdd977219d30e7a269f','bea478e7-bc44-4cbc-a048-6099c4b1d45d','cf1822ffbc684778ab491044d5e34124','access_as_shared','2b7dc86d-f59a-476d-9331-bda1d9437785');
CREATE TABLE `addressscoperbacs` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `target_project` varchar(255) NOT NULL,
  `action` varchar(255) NOT NULL,
  `object_id` varchar(36) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_addressscoperbacs0target_project0object_id0action` (`target_project`,`object_id`,`action`),
  KEY `object_id` (`object_id`),
  KEY `ix_addressscoperbacs_project_id` (`project_id`),
  KEY `ix_addressscoperbacs_action` (`action`),
  KEY `ix_addressscoperbacs_target_project` (`target_project`),
  CONSTRAINT `addressscoperbacs_ibfk_1` FOREIGN KEY (`object_id`) REFERENCES `address_scopes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `addressscoperbacs` VALUES
('d95bafc8f2a4427b9cf4bb99f4bea973','24c01801-60fd-4c77-afec-43211eef1445','*','access_as_shared','420db505-7f32-4082-8d08-68c389b6d49e'),
('d95bafc8f2a4427b9cf4bb99f4bea973','5897de4e-2ca5-438b-92ff-27b802210e72','*','access_as_shared','bd6e28fa-c1e8-4297-a6f0-f34d48a87d94'),
('cf1822ffbc684778ab491044d5e34124','dc34d25b-6589-404b-8202-6366ecc667f4','5c6e433715ba4bdd977219d30e7a269f','access_as_shared','cc0201f7-4ecc-4943-b28c-7d80a01717ba');
CREATE TABLE `agents` (
  `id` varchar(36) NOT NULL,
  `agent_type` varchar(255) NOT NULL,
  `binary` varchar(255) NOT NULL,
  `topic` varchar(255) NOT NULL,
  `host` varchar(255) NOT NULL,
  `admin_state_up` tinyint(1) NOT NULL DEFAULT 1,
  `created_at` datetime NOT NULL,
  `started_at` datetime NOT NULL,
  `heartbeat_timestamp` datetime NOT NULL,
  `description` varchar(255) DEFAULT NULL,
  `configurations` varchar(4095) NOT NULL,
  `load` int(11) NOT NULL DEFAULT 0,
  `availability_zone` varchar(255) DEFAULT NULL,
  `resource_versions` varchar(8191) DEFAULT NULL,
  `resources_synced` tinyint(1) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_agents0agent_type0host` (`agent_type`,`host`),
  KEY `ix_agents_host` (`host`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `alembic_version` (
  `version_num` varchar(32) NOT NULL,
  PRIMARY KEY (`version_num`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `alembic_version` VALUES
('5c85685d616d'),
('c7f8d9e0f1a2');
CREATE TABLE `allowedaddresspairs` (
  `port_id` varchar(36) NOT NULL,
  `mac_address` varchar(32) NOT NULL,
  `ip_address` varchar(64) NOT NULL,
  PRIMARY KEY (`port_id`,`mac_address`,`ip_address`),
  CONSTRAINT `allowedaddresspairs_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `allowedaddresspairs` VALUES
('0043dd4a-d343-4ad0-ab3d-aec009c52344','fa:16:3f:6c:a7:f1','10.1.0.129'),
('aa6cddb7-f086-4790-82bd-51dfa0d3fe10','fa:16:3f:12:4b:c8','10.1.0.129'),
('ea50ea88-2599-474d-9d91-798c4caa3a8f','00:00:5e:00:01:07','10.2.0.9'),
('ea50ea88-2599-474d-9d91-798c4caa3a8f','fa:16:3f:ba:60:19','10.77.0.0/16');
CREATE TABLE `auto_allocated_topologies` (
  `project_id` varchar(255) NOT NULL,
  `network_id` varchar(36) NOT NULL,
  `router_id` varchar(36) DEFAULT NULL,
  PRIMARY KEY (`project_id`),
  KEY `network_id` (`network_id`),
  KEY `router_id` (`router_id`),
  CONSTRAINT `auto_allocated_topologies_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE,
  CONSTRAINT `auto_allocated_topologies_ibfk_2` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `bgp_peers` (
  `id` varchar(36) NOT NULL,
  `name` varchar(255) NOT NULL,
  `auth_type` varchar(16) NOT NULL,
  `password` varchar(255) DEFAULT NULL,
  `peer_ip` varchar(64) NOT NULL,
  `remote_as` int(11) NOT NULL,
  `tenant_id` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `ix_bgp_peers_tenant_id` (`tenant_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `bgp_speaker_dragent_bindings` (
  `agent_id` varchar(36) NOT NULL,
  `bgp_speaker_id` varchar(36) NOT NULL,
  PRIMARY KEY (`agent_id`),
  KEY `bgp_speaker_id` (`bgp_speaker_id`),
  CONSTRAINT `bgp_speaker_dragent_bindings_ibfk_1` FOREIGN KEY (`agent_id`) REFERENCES `agents` (`id`) ON DELETE CASCADE,
  CONSTRAINT `bgp_speaker_dragent_bindings_ibfk_2` FOREIGN KEY (`bgp_speaker_id`) REFERENCES `bgp_speakers` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `bgp_speaker_network_bindings` (
  `bgp_speaker_id` varchar(36) NOT NULL,
  `network_id` varchar(36) NOT NULL,
  `ip_version` int(11) NOT NULL,
  PRIMARY KEY (`network_id`,`bgp_speaker_id`,`ip_version`),
  KEY `bgp_speaker_id` (`bgp_speaker_id`),
  CONSTRAINT `bgp_speaker_network_bindings_ibfk_1` FOREIGN KEY (`bgp_speaker_id`) REFERENCES `bgp_speakers` (`id`) ON DELETE CASCADE,
  CONSTRAINT `bgp_speaker_network_bindings_ibfk_2` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `bgp_speaker_peer_bindings` (
  `bgp_speaker_id` varchar(36) NOT NULL,
  `bgp_peer_id` varchar(36) NOT NULL,
  PRIMARY KEY (`bgp_speaker_id`,`bgp_peer_id`),
  KEY `bgp_peer_id` (`bgp_peer_id`),
  CONSTRAINT `bgp_speaker_peer_bindings_ibfk_1` FOREIGN KEY (`bgp_speaker_id`) REFERENCES `bgp_speakers` (`id`) ON DELETE CASCADE,
  CONSTRAINT `bgp_speaker_peer_bindings_ibfk_2` FOREIGN KEY (`bgp_peer_id`) REFERENCES `bgp_peers` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `bgp_speakers` (
  `id` varchar(36) NOT NULL,
  `name` varchar(255) NOT NULL,
  `local_as` int(11) NOT NULL,
  `ip_version` int(11) NOT NULL,
  `tenant_id` varchar(255) DEFAULT NULL,
  `advertise_floating_ip_host_routes` tinyint(1) NOT NULL,
  `advertise_tenant_networks` tinyint(1) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `ix_bgp_speakers_tenant_id` (`tenant_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `conntrack_helpers` (
  `id` varchar(36) NOT NULL,
  `router_id` varchar(36) NOT NULL,
  `protocol` varchar(40) NOT NULL,
  `port` int(11) NOT NULL,
  `helper` varchar(64) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_conntrack_helpers0router_id0protocol0port0helper` (`router_id`,`protocol`,`port`,`helper`),
  CONSTRAINT `conntrack_helpers_ibfk_1` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `default_security_group` (
  `project_id` varchar(255) NOT NULL,
  `security_group_id` varchar(36) NOT NULL,
  PRIMARY KEY (`project_id`),
  KEY `security_group_id` (`security_group_id`),
  CONSTRAINT `default_security_group_ibfk_1` FOREIGN KEY (`security_group_id`) REFERENCES `securitygroups` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `default_security_group` VALUES
('fake_project_id','39a6fcd6-5c89-4dd6-85cd-ef4988cd81ca'),
('5c6e433715ba4bdd977219d30e7a269f','44814d2d-29fe-4408-b718-11881be5fb5d'),
('d95bafc8f2a4427b9cf4bb99f4bea973','706738ba-87ab-417a-ae6d-81b31e157b0f'),
('cf1822ffbc684778ab491044d5e34124','a31837d3-2042-48ce-aef9-90cdc8bb9b16');
CREATE TABLE `dnsnameservers` (
  `address` varchar(128) NOT NULL,
  `subnet_id` varchar(36) NOT NULL,
  `order` int(11) NOT NULL DEFAULT 0,
  PRIMARY KEY (`address`,`subnet_id`),
  KEY `subnet_id` (`subnet_id`),
  CONSTRAINT `dnsnameservers_ibfk_1` FOREIGN KEY (`subnet_id`) REFERENCES `subnets` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `dnsnameservers` VALUES
('192.0.2.53','fb6fb628-5d91-4b73-b859-cae17db0e6d4',1),
('192.0.2.54','fb6fb628-5d91-4b73-b859-cae17db0e6d4',0);
CREATE TABLE `dvr_fip_gateway_port_network` (
  `network_id` varchar(36) NOT NULL,
  `agent_id` varchar(36) NOT NULL,
  PRIMARY KEY (`network_id`,`agent_id`),
  KEY `agent_id` (`agent_id`),
  CONSTRAINT `dvr_fip_gateway_port_network_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE,
  CONSTRAINT `dvr_fip_gateway_port_network_ibfk_2` FOREIGN KEY (`agent_id`) REFERENCES `agents` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `dvr_host_macs` (
  `host` varchar(255) NOT NULL,
  `mac_address` varchar(32) NOT NULL,
  PRIMARY KEY (`host`),
  UNIQUE KEY `mac_address` (`mac_address`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `evpn_advertised_ports` (
  `port_id` varchar(36) NOT NULL,
  `network_id` varchar(36) NOT NULL,
  PRIMARY KEY (`port_id`),
  KEY `port_id` (`port_id`,`network_id`),
  KEY `network_id` (`network_id`),
  CONSTRAINT `evpn_advertised_ports_ibfk_1` FOREIGN KEY (`port_id`, `network_id`) REFERENCES `ports` (`id`, `network_id`) ON DELETE CASCADE,
  CONSTRAINT `evpn_advertised_ports_ibfk_2` FOREIGN KEY (`network_id`) REFERENCES `evpn_networks` (`network_id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `evpn_l3_instances` (
  `router_id` varchar(36) NOT NULL,
  `mapping_id` varchar(36) NOT NULL,
  PRIMARY KEY (`router_id`),
  UNIQUE KEY `mapping_id` (`mapping_id`),
  CONSTRAINT `evpn_l3_instances_ibfk_1` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`),
  CONSTRAINT `evpn_l3_instances_ibfk_2` FOREIGN KEY (`mapping_id`) REFERENCES `vni_vlan_mapping` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `evpn_networks` (
  `network_id` varchar(36) NOT NULL,
  `router_id` varchar(36) NOT NULL,
  PRIMARY KEY (`network_id`),
  KEY `router_id` (`router_id`),
  CONSTRAINT `evpn_networks_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`),
  CONSTRAINT `evpn_networks_ibfk_2` FOREIGN KEY (`router_id`) REFERENCES `evpn_l3_instances` (`router_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `externalnetworks` (
  `network_id` varchar(36) NOT NULL,
  `is_default` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`network_id`),
  CONSTRAINT `externalnetworks_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `externalnetworks` VALUES
('b5f77732-4ae8-421b-b59c-769587e17b83',0),
('bfa8d24c-495c-4287-8834-bea047b68057',0);
CREATE TABLE `extradhcpopts` (
  `id` varchar(36) NOT NULL,
  `port_id` varchar(36) NOT NULL,
  `opt_name` varchar(64) NOT NULL,
  `opt_value` varchar(255) NOT NULL,
  `ip_version` int(11) NOT NULL DEFAULT 4,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_extradhcpopts0portid0optname0ipversion` (`port_id`,`opt_name`,`ip_version`),
  CONSTRAINT `extradhcpopts_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `extradhcpopts` VALUES
('10f8c2dc-8ed0-4dcb-b9d9-22b2cddbad42','004ce002-935b-4b13-be5e-9b3b6d230d77','classless-static-route','10.88.0.0/16,10.2.0.8',4),
('6ee0cffa-1c8c-4578-81d9-c407410bbe95','2a4ba450-1d2a-4d30-adb7-6578722d8652','mtu','1300',4),
('818b8f38-f923-47bf-805c-269f0fa5ffe2','2a4ba450-1d2a-4d30-adb7-6578722d8652','bootfile-name','pxelinux.0',4),
('cbe4a71a-f57f-45b6-9b52-f98d4191e92d','2a4ba450-1d2a-4d30-adb7-6578722d8652','dns-server','2001:db8:1::53',6),
('e74a0001-0397-4282-89f6-3b1406caaaef','2a4ba450-1d2a-4d30-adb7-6578722d8652','tftp-server','10.1.0.9',4);
CREATE TABLE `flavors` (
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `description` varchar(1024) DEFAULT NULL,
  `enabled` tinyint(1) NOT NULL DEFAULT 1,
  `service_type` varchar(36) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `flavorserviceprofilebindings` (
  `service_profile_id` varchar(36) NOT NULL,
  `flavor_id` varchar(36) NOT NULL,
  PRIMARY KEY (`service_profile_id`,`flavor_id`),
  KEY `flavorserviceprofilebindings_ibfk_2` (`flavor_id`),
  CONSTRAINT `flavorserviceprofilebindings_ibfk_1` FOREIGN KEY (`service_profile_id`) REFERENCES `serviceprofiles` (`id`) ON DELETE CASCADE,
  CONSTRAINT `flavorserviceprofilebindings_ibfk_2` FOREIGN KEY (`flavor_id`) REFERENCES `flavors` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `floatingipdnses` (
  `floatingip_id` varchar(36) NOT NULL,
  `dns_name` varchar(255) NOT NULL,
  `dns_domain` varchar(255) NOT NULL,
  `published_dns_name` varchar(255) NOT NULL,
  `published_dns_domain` varchar(255) NOT NULL,
  PRIMARY KEY (`floatingip_id`),
  CONSTRAINT `floatingipdnses_ibfk_1` FOREIGN KEY (`floatingip_id`) REFERENCES `floatingips` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `floatingips` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `floating_ip_address` varchar(64) NOT NULL,
  `floating_network_id` varchar(36) NOT NULL,
  `floating_port_id` varchar(36) NOT NULL,
  `fixed_port_id` varchar(36) DEFAULT NULL,
  `fixed_ip_address` varchar(64) DEFAULT NULL,
  `router_id` varchar(36) DEFAULT NULL,
  `last_known_router_id` varchar(36) DEFAULT NULL,
  `status` varchar(16) DEFAULT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_floatingips0standard_attr_id` (`standard_attr_id`),
  UNIQUE KEY `uniq_floatingips0floatingnetworkid0fixedportid0fixedipaddress` (`floating_network_id`,`fixed_port_id`,`fixed_ip_address`),
  KEY `fixed_port_id` (`fixed_port_id`),
  KEY `floating_port_id` (`floating_port_id`),
  KEY `router_id` (`router_id`),
  KEY `ix_floatingips_project_id` (`project_id`),
  CONSTRAINT `floatingips_ibfk_1` FOREIGN KEY (`fixed_port_id`) REFERENCES `ports` (`id`),
  CONSTRAINT `floatingips_ibfk_2` FOREIGN KEY (`floating_port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE,
  CONSTRAINT `floatingips_ibfk_3` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`),
  CONSTRAINT `floatingips_ibfk_4` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `floatingips` VALUES
('5c6e433715ba4bdd977219d30e7a269f','02f83ee9-955c-4ce1-811c-9aa4ce7155fe','203.0.113.179','b5f77732-4ae8-421b-b59c-769587e17b83','ee23f9bc-1707-40e2-9f77-4bc400ca75ea',NULL,NULL,'defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb',NULL,'ACTIVE',181),
('5c6e433715ba4bdd977219d30e7a269f','5bd9c02b-9a42-4541-ab37-e8154356fea6','203.0.113.114','b5f77732-4ae8-421b-b59c-769587e17b83','13994e8b-47c2-474e-98aa-9a196d3a5162',NULL,NULL,NULL,NULL,'DOWN',179),
('5c6e433715ba4bdd977219d30e7a269f','6212aa23-f782-4cf8-824f-b9dd2c43370c','203.0.113.105','b5f77732-4ae8-421b-b59c-769587e17b83','aa3a02c3-2516-4d36-a4c5-2236fc6089c8','d91a914a-0d64-4cd9-a92c-9e42674599fa','10.1.0.126','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb',NULL,'ACTIVE',171),
('5c6e433715ba4bdd977219d30e7a269f','7e9d309a-84aa-4d6c-82d0-a1165bf2e40e','203.0.113.142','b5f77732-4ae8-421b-b59c-769587e17b83','957c8089-6d09-4907-b073-85c0b44ef1a3','5f2431ee-c7d0-49c4-8220-30ac6464941f','10.1.0.161','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb',NULL,'ACTIVE',175),
('cf1822ffbc684778ab491044d5e34124','b6cbfdea-6dd5-4fda-bbb9-2d6c4b6bb093','198.18.0.199','bfa8d24c-495c-4287-8834-bea047b68057','592d44b4-f89b-4776-94a7-7624d6f48a57','7b814e1e-2004-47a4-9145-a536ae9935e0','10.96.1.136','23ee2580-3ec9-4e7d-81b3-4a24bf78c687',NULL,'ACTIVE',177),
('5c6e433715ba4bdd977219d30e7a269f','da3d3196-c565-4496-b380-d0a1b56ce0b0','203.0.113.145','b5f77732-4ae8-421b-b59c-769587e17b83','559950f3-aec5-4ac1-95cb-5b2de962ac3a','701b7df4-f201-4b39-aded-b3611f990e99','10.1.0.129','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb',NULL,'ACTIVE',173);
CREATE TABLE `ha_router_agent_port_bindings` (
  `port_id` varchar(36) NOT NULL,
  `router_id` varchar(36) NOT NULL,
  `l3_agent_id` varchar(36) DEFAULT NULL,
  `state` enum('active','standby','unknown') DEFAULT 'standby',
  PRIMARY KEY (`port_id`),
  UNIQUE KEY `uniq_ha_router_agent_port_bindings0port_id0l3_agent_id` (`router_id`,`l3_agent_id`),
  KEY `l3_agent_id` (`l3_agent_id`),
  CONSTRAINT `ha_router_agent_port_bindings_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE,
  CONSTRAINT `ha_router_agent_port_bindings_ibfk_2` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`) ON DELETE CASCADE,
  CONSTRAINT `ha_router_agent_port_bindings_ibfk_3` FOREIGN KEY (`l3_agent_id`) REFERENCES `agents` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ha_router_networks` (
  `project_id` varchar(255) NOT NULL,
  `network_id` varchar(36) NOT NULL,
  PRIMARY KEY (`project_id`,`network_id`),
  UNIQUE KEY `uniq_ha_router_networks0project_id` (`project_id`),
  KEY `network_id` (`network_id`),
  CONSTRAINT `ha_router_networks_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ha_router_vrid_allocations` (
  `network_id` varchar(36) NOT NULL,
  `vr_id` int(11) NOT NULL,
  PRIMARY KEY (`network_id`,`vr_id`),
  CONSTRAINT `ha_router_vrid_allocations_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ipallocationpools` (
  `id` varchar(36) NOT NULL,
  `subnet_id` varchar(36) DEFAULT NULL,
  `first_ip` varchar(64) NOT NULL,
  `last_ip` varchar(64) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `subnet_id` (`subnet_id`),
  CONSTRAINT `ipallocationpools_ibfk_1` FOREIGN KEY (`subnet_id`) REFERENCES `subnets` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ipallocationpools` VALUES
('028a9f6c-0709-4e9d-b02f-9df0c6cc96e4','673c0955-6393-4e42-a5f6-6c839a94da1a','2001:db8:1::1','2001:db8:1:0:ffff:ffff:ffff:ffff'),
('15dc698a-bbc6-40f5-9fb3-14cf2aec5fed','a73c7102-d32f-4da3-a014-7831857e9879','2001:db8:40:1::1','2001:db8:40:1:ffff:ffff:ffff:ffff'),
('2253f2cb-b62d-440c-a933-3476c8d33451','7970904a-35c2-4e7b-96da-020243e0578d','10.64.1.2','10.64.1.254'),
('3bc7c3b7-2646-4318-9b05-7b4c8d05d7ba','fc2e8520-362c-4de7-9b78-defc20ae107b','10.1.0.2','10.1.0.254'),
('64b5cfd9-cd5c-4bf9-b8ce-4a55f2b45929','e5a942a6-a1f2-402f-8a41-7f6630435367','203.0.113.10','203.0.113.250'),
('71871277-e15f-43df-aec1-bcf1dbdb8f30','ef5c6408-e1bd-4451-ac6c-601c013ff8b2','10.31.0.2','10.31.0.254'),
('73f53098-6afa-4a54-b52b-666b615fd6bb','2978a7dc-b109-4190-a591-4173fd114b0f','10.20.0.1','10.20.0.254'),
('91316502-9f7f-42aa-9053-744fc4522117','67623545-1476-4146-9f4a-8430dcd53e1a','2001:db8:2::1','2001:db8:2:0:ffff:ffff:ffff:ffff'),
('a709ef61-4d4e-4050-a089-c775cbac5c8a','fbe7f598-7590-4f9c-a4b9-7348a6a7ab20','198.18.0.2','198.18.0.254'),
('b08363aa-1844-464f-a1c4-950328df76c7','5fb81c79-f601-4409-9321-2a47ff314b46','10.2.1.1','10.2.1.253'),
('b484075d-4baf-43fb-afd3-74baabc19f18','280388ad-cc97-441b-a514-23d53f0cc10e','10.2.0.2','10.2.0.254'),
('d14c49d2-ad96-47c0-8c12-1bfa110b34e0','c13542d6-bf9d-4e15-a51a-a09e02fb436f','10.4.0.2','10.4.0.254'),
('d422490b-ed36-4f4c-b332-01f129e0ecf4','e5e2b0be-1fe8-4cfe-aabd-dbc36556ec50','2001:db8:ffff::1','2001:db8:ffff:0:ffff:ffff:ffff:ffff'),
('e95e437f-9509-43af-b260-f2f707300756','761b83a9-ab24-4679-ad3d-9783b55056e5','10.96.1.2','10.96.1.254'),
('fa37ccfb-7fce-44ba-9893-35c1cf47ac4e','fb6fb628-5d91-4b73-b859-cae17db0e6d4','10.1.0.2','10.1.0.254'),
('fc7f6451-a086-432f-be53-321666acce5b','fb854140-3a53-444e-b1fd-8e416521738f','10.32.0.2','10.32.0.254');
CREATE TABLE `ipallocations` (
  `port_id` varchar(36) DEFAULT NULL,
  `ip_address` varchar(64) NOT NULL,
  `subnet_id` varchar(36) NOT NULL,
  `network_id` varchar(36) NOT NULL,
  PRIMARY KEY (`ip_address`,`subnet_id`,`network_id`),
  KEY `network_id` (`network_id`),
  KEY `port_id` (`port_id`),
  KEY `subnet_id` (`subnet_id`),
  CONSTRAINT `ipallocations_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE,
  CONSTRAINT `ipallocations_ibfk_2` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE,
  CONSTRAINT `ipallocations_ibfk_3` FOREIGN KEY (`subnet_id`) REFERENCES `subnets` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ipallocations` VALUES
('0043dd4a-d343-4ad0-ab3d-aec009c52344','10.1.0.186','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('0043dd4a-d343-4ad0-ab3d-aec009c52344','2001:db8:1::70','673c0955-6393-4e42-a5f6-6c839a94da1a','e717e3d3-0780-41b3-9daa-27211da11be4'),
('004ce002-935b-4b13-be5e-9b3b6d230d77','10.2.0.131','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('004ce002-935b-4b13-be5e-9b3b6d230d77','2001:db8:2:0:f816:3fff:fe7f:f31f','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('0295eb33-788b-457e-ae9a-61297de3fce4','10.2.0.185','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('0295eb33-788b-457e-ae9a-61297de3fce4','2001:db8:2:0:f816:3fff:fee3:c3ed','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('0d61ba12-af0a-4f86-a12c-1f670b1adf08','10.2.0.187','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('0d61ba12-af0a-4f86-a12c-1f670b1adf08','2001:db8:2:0:f816:3fff:fe8e:e67d','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('13994e8b-47c2-474e-98aa-9a196d3a5162','203.0.113.114','e5a942a6-a1f2-402f-8a41-7f6630435367','b5f77732-4ae8-421b-b59c-769587e17b83'),
('1ba5f224-7c80-4fe8-8371-5d5d58a7009d','10.64.1.1','7970904a-35c2-4e7b-96da-020243e0578d','d1be7839-46bf-4d83-9669-82cd584c4cb8'),
('1d7e92ad-80fe-41ea-83a4-94c874ce59a6','10.2.0.109','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('1d7e92ad-80fe-41ea-83a4-94c874ce59a6','2001:db8:2:0:f816:3fff:fe78:e52a','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('218957db-bfad-49e6-a391-712a82fab328','10.1.0.104','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('22934694-483c-4a93-8f88-568250ebc1b9','10.2.0.163','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('22934694-483c-4a93-8f88-568250ebc1b9','2001:db8:2:0:f816:3fff:fe12:64ac','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('2495311d-fb40-4d68-9e0a-8c784c6beb7b','10.1.0.157','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('28228b66-b86d-4c5b-b1cd-130c0071278a','10.96.1.1','761b83a9-ab24-4679-ad3d-9783b55056e5','8c200baf-65aa-4761-9306-1090759c4787'),
('290c7e92-9475-4d95-a5d0-ecaf5fa2e79d','10.4.0.135','c13542d6-bf9d-4e15-a51a-a09e02fb436f','9720f5a2-0429-45ab-8d9b-fc344f6c9984'),
('2a4ba450-1d2a-4d30-adb7-6578722d8652','10.1.0.108','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('2a4ba450-1d2a-4d30-adb7-6578722d8652','2001:db8:1::72','673c0955-6393-4e42-a5f6-6c839a94da1a','e717e3d3-0780-41b3-9daa-27211da11be4'),
('2bd4c5a7-96d7-4329-bb8c-09ef8643576e','10.31.0.130','ef5c6408-e1bd-4451-ac6c-601c013ff8b2','2263702f-7c02-43bf-8b65-85206c762ae3'),
('2e14542a-58b8-4a03-bf55-d594eaad14a6','203.0.113.127','e5a942a6-a1f2-402f-8a41-7f6630435367','b5f77732-4ae8-421b-b59c-769587e17b83'),
('3366d8f0-9c94-4e4b-94e5-f89e1fa6709c','10.2.0.2','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('3366d8f0-9c94-4e4b-94e5-f89e1fa6709c','10.2.1.1','5fb81c79-f601-4409-9321-2a47ff314b46','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('3366d8f0-9c94-4e4b-94e5-f89e1fa6709c','2001:db8:2:0:f816:3eff:feaf:d29c','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('45e40cd8-9d1e-4c86-841a-14d8f217f66e','10.96.1.110','761b83a9-ab24-4679-ad3d-9783b55056e5','8c200baf-65aa-4761-9306-1090759c4787'),
('4e3a24d5-c685-4666-bb31-6a97460a08a9','10.64.1.2','7970904a-35c2-4e7b-96da-020243e0578d','d1be7839-46bf-4d83-9669-82cd584c4cb8'),
('4e3a24d5-c685-4666-bb31-6a97460a08a9','2001:db8:40:1:f816:3eff:fe7c:e1d4','a73c7102-d32f-4da3-a014-7831857e9879','d1be7839-46bf-4d83-9669-82cd584c4cb8'),
('50843fa4-6aa9-4ef7-a9f1-b3d82a719ba3','10.1.0.190','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('50843fa4-6aa9-4ef7-a9f1-b3d82a719ba3','2001:db8:1::94','673c0955-6393-4e42-a5f6-6c839a94da1a','e717e3d3-0780-41b3-9daa-27211da11be4'),
('559950f3-aec5-4ac1-95cb-5b2de962ac3a','203.0.113.145','e5a942a6-a1f2-402f-8a41-7f6630435367','b5f77732-4ae8-421b-b59c-769587e17b83'),
('592d44b4-f89b-4776-94a7-7624d6f48a57','198.18.0.199','fbe7f598-7590-4f9c-a4b9-7348a6a7ab20','bfa8d24c-495c-4287-8834-bea047b68057'),
('5f2431ee-c7d0-49c4-8220-30ac6464941f','10.1.0.161','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('5f2431ee-c7d0-49c4-8220-30ac6464941f','2001:db8:1::ba','673c0955-6393-4e42-a5f6-6c839a94da1a','e717e3d3-0780-41b3-9daa-27211da11be4'),
('6fd2591b-f7b1-47b3-9726-eb8361d5f79f','10.96.1.157','761b83a9-ab24-4679-ad3d-9783b55056e5','8c200baf-65aa-4761-9306-1090759c4787'),
('701b7df4-f201-4b39-aded-b3611f990e99','10.1.0.129','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('718f83cc-a01e-4475-8fe3-58b795bba67b','198.18.0.112','fbe7f598-7590-4f9c-a4b9-7348a6a7ab20','bfa8d24c-495c-4287-8834-bea047b68057'),
('7b814e1e-2004-47a4-9145-a536ae9935e0','10.96.1.136','761b83a9-ab24-4679-ad3d-9783b55056e5','8c200baf-65aa-4761-9306-1090759c4787'),
('7da380d4-2a88-46fb-99d8-5752c42dff32','10.1.0.169','fc2e8520-362c-4de7-9b78-defc20ae107b','5adec6e1-2ab9-47e3-8700-5b990d462424'),
('80757799-7cf6-45ec-9ec8-c097724b8ccd','2001:db8:1::','673c0955-6393-4e42-a5f6-6c839a94da1a','e717e3d3-0780-41b3-9daa-27211da11be4'),
('822b8f81-2738-4d7d-ae75-d1005f2fe48d','10.31.0.2','ef5c6408-e1bd-4451-ac6c-601c013ff8b2','2263702f-7c02-43bf-8b65-85206c762ae3'),
('822b8f81-2738-4d7d-ae75-d1005f2fe48d','10.32.0.2','fb854140-3a53-444e-b1fd-8e416521738f','2263702f-7c02-43bf-8b65-85206c762ae3'),
('85e58d02-cf8f-4b64-b0f0-5a46f4d1e9e9','10.1.0.2','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('8a8271b4-5002-45c9-81ac-d3a80a6ec8c9','10.1.0.175','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('8a8271b4-5002-45c9-81ac-d3a80a6ec8c9','2001:db8:1::83','673c0955-6393-4e42-a5f6-6c839a94da1a','e717e3d3-0780-41b3-9daa-27211da11be4'),
('8f6ada77-e015-425b-9e63-1aecad02e9c4','10.1.0.103','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('957c8089-6d09-4907-b073-85c0b44ef1a3','203.0.113.142','e5a942a6-a1f2-402f-8a41-7f6630435367','b5f77732-4ae8-421b-b59c-769587e17b83'),
('96cc74ea-0f51-4097-9136-a6c7862ba5fa','10.1.0.159','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('99df18c9-cfb9-4b1f-89e2-425d1eb5523b','10.2.0.153','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('99df18c9-cfb9-4b1f-89e2-425d1eb5523b','2001:db8:2:0:f816:3fff:fecc:bae8','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('a1992bc3-327f-4d1d-b963-fd74337eee1f','10.1.0.121','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('a2be6e90-c1c4-407d-b70c-efd28583548b','10.96.1.161','761b83a9-ab24-4679-ad3d-9783b55056e5','8c200baf-65aa-4761-9306-1090759c4787'),
('a5f2f6be-f10b-4a92-b24d-c61c31b9f065','10.2.0.152','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('a5f2f6be-f10b-4a92-b24d-c61c31b9f065','2001:db8:2:0:f816:3fff:fe89:56d9','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('a71b0476-9e2c-4c06-9c6b-7ef5b6152bbc','10.1.0.1','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('a808a578-ffcb-4a19-86a2-ac9ec5b45cf1','10.64.1.116','7970904a-35c2-4e7b-96da-020243e0578d','d1be7839-46bf-4d83-9669-82cd584c4cb8'),
('a808a578-ffcb-4a19-86a2-ac9ec5b45cf1','2001:db8:40:1:f816:3fff:feb8:2978','a73c7102-d32f-4da3-a014-7831857e9879','d1be7839-46bf-4d83-9669-82cd584c4cb8'),
('aa3a02c3-2516-4d36-a4c5-2236fc6089c8','203.0.113.105','e5a942a6-a1f2-402f-8a41-7f6630435367','b5f77732-4ae8-421b-b59c-769587e17b83'),
('aa6cddb7-f086-4790-82bd-51dfa0d3fe10','10.1.0.118','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('aa6cddb7-f086-4790-82bd-51dfa0d3fe10','2001:db8:1::68','673c0955-6393-4e42-a5f6-6c839a94da1a','e717e3d3-0780-41b3-9daa-27211da11be4'),
('aaaa9d75-47ac-40bc-8e13-1cff129420c6','10.1.0.1','fc2e8520-362c-4de7-9b78-defc20ae107b','5adec6e1-2ab9-47e3-8700-5b990d462424'),
('b2d8666e-8460-4ce9-bdad-4cd37a52049e','10.1.0.172','fc2e8520-362c-4de7-9b78-defc20ae107b','5adec6e1-2ab9-47e3-8700-5b990d462424'),
('b36de8e4-fc5d-4c4a-843c-b51b7a64ed99','10.1.0.153','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('bb55f01e-fc96-4e05-baf6-ac77578470f2','10.96.1.2','761b83a9-ab24-4679-ad3d-9783b55056e5','8c200baf-65aa-4761-9306-1090759c4787'),
('bb66aa2d-ce91-498a-a5fb-c33fcc05fd38','10.20.0.1','2978a7dc-b109-4190-a591-4173fd114b0f','134abeab-397d-4088-8e5f-66afe0f63345'),
('bccf8a9c-65a5-4bb7-983f-632644708325','10.96.1.176','761b83a9-ab24-4679-ad3d-9783b55056e5','8c200baf-65aa-4761-9306-1090759c4787'),
('bfdc55bc-68a9-49cc-8d68-bc168a662b62','198.18.0.111','fbe7f598-7590-4f9c-a4b9-7348a6a7ab20','bfa8d24c-495c-4287-8834-bea047b68057'),
('c4a4f368-bb4d-4fa8-aaf0-d0c9dabb450d','10.2.0.135','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('c4a4f368-bb4d-4fa8-aaf0-d0c9dabb450d','2001:db8:2:0:f816:3fff:fefa:e31a','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('c569e1fd-6d9a-41de-876f-5682ce9f1809','10.4.0.1','c13542d6-bf9d-4e15-a51a-a09e02fb436f','9720f5a2-0429-45ab-8d9b-fc344f6c9984'),
('d91a914a-0d64-4cd9-a92c-9e42674599fa','10.1.0.126','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('d91a914a-0d64-4cd9-a92c-9e42674599fa','2001:db8:1::7d','673c0955-6393-4e42-a5f6-6c839a94da1a','e717e3d3-0780-41b3-9daa-27211da11be4'),
('dbb60da9-c6b5-4271-bc01-c217be286c6f','10.1.0.2','fc2e8520-362c-4de7-9b78-defc20ae107b','5adec6e1-2ab9-47e3-8700-5b990d462424'),
('dcbe22c2-a21f-4ca0-8c81-d29aeb04c8d9','2001:db8:2::','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('e1f96078-3556-460d-893f-99b213752acb','203.0.113.156','e5a942a6-a1f2-402f-8a41-7f6630435367','b5f77732-4ae8-421b-b59c-769587e17b83'),
('e2ea5152-da00-431f-acc7-0879123b4a00','2001:db8:40:1::','a73c7102-d32f-4da3-a014-7831857e9879','d1be7839-46bf-4d83-9669-82cd584c4cb8'),
('e6b971de-99a6-409c-a150-099d29a674f0','10.20.0.128','2978a7dc-b109-4190-a591-4173fd114b0f','134abeab-397d-4088-8e5f-66afe0f63345'),
('ea50ea88-2599-474d-9d91-798c4caa3a8f','10.2.0.188','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('ea50ea88-2599-474d-9d91-798c4caa3a8f','10.2.1.116','5fb81c79-f601-4409-9321-2a47ff314b46','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('ea50ea88-2599-474d-9d91-798c4caa3a8f','2001:db8:2:0:f816:3fff:feba:6019','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('eb2df5da-196c-4367-9993-d1b2e24204b9','10.2.0.194','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('eb2df5da-196c-4367-9993-d1b2e24204b9','2001:db8:2:0:f816:3fff:fe0e:d40','67623545-1476-4146-9f4a-8430dcd53e1a','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('ee23f9bc-1707-40e2-9f77-4bc400ca75ea','203.0.113.179','e5a942a6-a1f2-402f-8a41-7f6630435367','b5f77732-4ae8-421b-b59c-769587e17b83'),
('f1a2077e-880e-4217-bc62-cf8a1a9eb5db','2001:db8:ffff::ad','e5e2b0be-1fe8-4cfe-aabd-dbc36556ec50','b5f77732-4ae8-421b-b59c-769587e17b83'),
('f1a2077e-880e-4217-bc62-cf8a1a9eb5db','203.0.113.169','e5a942a6-a1f2-402f-8a41-7f6630435367','b5f77732-4ae8-421b-b59c-769587e17b83'),
('f24367db-f3b0-4449-99e3-b5a9dec39dba','10.1.0.100','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('f7f04c77-5436-4e41-9819-52179c20ef15','10.1.0.107','fb6fb628-5d91-4b73-b859-cae17db0e6d4','e717e3d3-0780-41b3-9daa-27211da11be4'),
('f8919414-2cea-4c20-a692-7e0f207c3db5','10.4.0.2','c13542d6-bf9d-4e15-a51a-a09e02fb436f','9720f5a2-0429-45ab-8d9b-fc344f6c9984'),
('fc3d8461-7c20-4020-934e-978241a254f8','10.2.0.1','280388ad-cc97-441b-a514-23d53f0cc10e','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a'),
('fe1e53d4-68ae-4a1e-90f5-f16d832a0b71','10.96.1.119','761b83a9-ab24-4679-ad3d-9783b55056e5','8c200baf-65aa-4761-9306-1090759c4787');
CREATE TABLE `ipamallocationpools` (
  `id` varchar(36) NOT NULL,
  `ipam_subnet_id` varchar(36) NOT NULL,
  `first_ip` varchar(64) NOT NULL,
  `last_ip` varchar(64) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `ipam_subnet_id` (`ipam_subnet_id`),
  CONSTRAINT `ipamallocationpools_ibfk_1` FOREIGN KEY (`ipam_subnet_id`) REFERENCES `ipamsubnets` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ipamallocationpools` VALUES
('1a6e7553-3548-44d4-87c6-6293dfd23bff','c743f530-0916-43ce-9962-1649f1dd8851','203.0.113.10','203.0.113.250'),
('36af7b83-0cf1-41fd-af41-30ed632f1907','77d6aa07-f205-43e4-863b-7119d48c03ad','10.1.0.2','10.1.0.254'),
('47ba93b4-93fd-4f0b-b545-12e3731e0a6c','890e35f5-b91a-4dc8-a1bc-7407d4fab061','10.96.1.2','10.96.1.254'),
('6034871b-cc06-45a0-8d1e-3b319b892689','77b6f959-f9d0-4218-9e83-b4e5222c010b','2001:db8:ffff::1','2001:db8:ffff:0:ffff:ffff:ffff:ffff'),
('6dd45da4-4c2b-4d2a-87db-892695f0700b','3f7281d7-3a71-4530-a461-b9a63e465401','10.1.0.2','10.1.0.254'),
('74b0acb4-15d0-443e-baf5-cebab539770f','0749b3b8-bb4f-4e86-99b5-a72eb984577c','10.64.1.2','10.64.1.254'),
('7cdb7e9c-36e3-4905-8bbc-1829cb567daf','24fa40d8-8cf1-48fe-b5bd-c24a4bdca1d0','2001:db8:40:1::1','2001:db8:40:1:ffff:ffff:ffff:ffff'),
('985c3f10-2e88-4676-895a-46f33cebf5c5','b7b82a12-a03c-4683-9a2b-806ba75635a5','10.31.0.2','10.31.0.254'),
('9fd58242-ca0d-49c0-b310-5f4f9d66db3b','aaa0b932-2527-4cc1-9ec9-340a4c23909c','10.2.1.1','10.2.1.253'),
('a48e4372-4fca-4131-83d1-eeb55dc1d5a7','da3ba10a-7099-46c7-8dae-7455ddbfa631','10.2.0.2','10.2.0.254'),
('c8c5b0d9-1bee-4d65-a954-d767d05c2c02','d363ba5a-9f4d-453d-999b-60bad67aef85','198.18.0.2','198.18.0.254'),
('d1c26215-bea2-4029-87e8-ca09c1dcecbd','48c5619a-a871-4d9b-9571-6a07875e7917','2001:db8:1::1','2001:db8:1:0:ffff:ffff:ffff:ffff'),
('d4ca549a-8415-40d6-ab44-e85bf18632d4','2063de15-4f60-4cc2-a385-2e019227feb7','10.32.0.2','10.32.0.254'),
('d5b5ba7b-5f0f-4410-b90e-9f67a62f9a0d','35c4e4c0-a22a-4ab8-892d-5a4a5f76ca39','10.4.0.2','10.4.0.254'),
('d66a31fa-2229-4e7f-be1f-5e1cf7cff3d3','0fd68465-161f-4907-afac-b20c528352e1','2001:db8:2::1','2001:db8:2:0:ffff:ffff:ffff:ffff'),
('e0acb9a4-70bf-48e8-8030-dc221ccf01a4','7cda4c79-2ec8-49fc-ab7f-8271ff97302f','10.20.0.1','10.20.0.254');
CREATE TABLE `ipamallocations` (
  `ip_address` varchar(64) NOT NULL,
  `status` varchar(36) DEFAULT NULL,
  `ipam_subnet_id` varchar(36) NOT NULL,
  PRIMARY KEY (`ip_address`,`ipam_subnet_id`),
  KEY `ipam_subnet_id` (`ipam_subnet_id`),
  CONSTRAINT `ipamallocations_ibfk_1` FOREIGN KEY (`ipam_subnet_id`) REFERENCES `ipamsubnets` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ipamallocations` VALUES
('10.1.0.1','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.1','ALLOCATED','77d6aa07-f205-43e4-863b-7119d48c03ad'),
('10.1.0.100','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.103','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.104','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.107','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.108','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.118','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.121','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.126','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.129','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.153','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.157','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.159','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.161','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.169','ALLOCATED','77d6aa07-f205-43e4-863b-7119d48c03ad'),
('10.1.0.172','ALLOCATED','77d6aa07-f205-43e4-863b-7119d48c03ad'),
('10.1.0.175','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.186','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.190','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.2','ALLOCATED','3f7281d7-3a71-4530-a461-b9a63e465401'),
('10.1.0.2','ALLOCATED','77d6aa07-f205-43e4-863b-7119d48c03ad'),
('10.2.0.1','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.109','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.131','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.135','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.152','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.153','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.163','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.185','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.187','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.188','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.194','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.0.2','ALLOCATED','da3ba10a-7099-46c7-8dae-7455ddbfa631'),
('10.2.1.1','ALLOCATED','aaa0b932-2527-4cc1-9ec9-340a4c23909c'),
('10.2.1.116','ALLOCATED','aaa0b932-2527-4cc1-9ec9-340a4c23909c'),
('10.20.0.1','ALLOCATED','7cda4c79-2ec8-49fc-ab7f-8271ff97302f'),
('10.20.0.128','ALLOCATED','7cda4c79-2ec8-49fc-ab7f-8271ff97302f'),
('10.31.0.130','ALLOCATED','b7b82a12-a03c-4683-9a2b-806ba75635a5'),
('10.31.0.2','ALLOCATED','b7b82a12-a03c-4683-9a2b-806ba75635a5'),
('10.32.0.2','ALLOCATED','2063de15-4f60-4cc2-a385-2e019227feb7'),
('10.4.0.1','ALLOCATED','35c4e4c0-a22a-4ab8-892d-5a4a5f76ca39'),
('10.4.0.135','ALLOCATED','35c4e4c0-a22a-4ab8-892d-5a4a5f76ca39'),
('10.4.0.2','ALLOCATED','35c4e4c0-a22a-4ab8-892d-5a4a5f76ca39'),
('10.64.1.1','ALLOCATED','0749b3b8-bb4f-4e86-99b5-a72eb984577c'),
('10.64.1.116','ALLOCATED','0749b3b8-bb4f-4e86-99b5-a72eb984577c'),
('10.64.1.2','ALLOCATED','0749b3b8-bb4f-4e86-99b5-a72eb984577c'),
('10.96.1.1','ALLOCATED','890e35f5-b91a-4dc8-a1bc-7407d4fab061'),
('10.96.1.110','ALLOCATED','890e35f5-b91a-4dc8-a1bc-7407d4fab061'),
('10.96.1.119','ALLOCATED','890e35f5-b91a-4dc8-a1bc-7407d4fab061'),
('10.96.1.136','ALLOCATED','890e35f5-b91a-4dc8-a1bc-7407d4fab061'),
('10.96.1.157','ALLOCATED','890e35f5-b91a-4dc8-a1bc-7407d4fab061'),
('10.96.1.161','ALLOCATED','890e35f5-b91a-4dc8-a1bc-7407d4fab061'),
('10.96.1.176','ALLOCATED','890e35f5-b91a-4dc8-a1bc-7407d4fab061'),
('10.96.1.2','ALLOCATED','890e35f5-b91a-4dc8-a1bc-7407d4fab061'),
('198.18.0.111','ALLOCATED','d363ba5a-9f4d-453d-999b-60bad67aef85'),
('198.18.0.112','ALLOCATED','d363ba5a-9f4d-453d-999b-60bad67aef85'),
('198.18.0.199','ALLOCATED','d363ba5a-9f4d-453d-999b-60bad67aef85'),
('2001:db8:1::','ALLOCATED','48c5619a-a871-4d9b-9571-6a07875e7917'),
('2001:db8:1::68','ALLOCATED','48c5619a-a871-4d9b-9571-6a07875e7917'),
('2001:db8:1::70','ALLOCATED','48c5619a-a871-4d9b-9571-6a07875e7917'),
('2001:db8:1::72','ALLOCATED','48c5619a-a871-4d9b-9571-6a07875e7917'),
('2001:db8:1::7d','ALLOCATED','48c5619a-a871-4d9b-9571-6a07875e7917'),
('2001:db8:1::83','ALLOCATED','48c5619a-a871-4d9b-9571-6a07875e7917'),
('2001:db8:1::94','ALLOCATED','48c5619a-a871-4d9b-9571-6a07875e7917'),
('2001:db8:1::ba','ALLOCATED','48c5619a-a871-4d9b-9571-6a07875e7917'),
('2001:db8:2:0:f816:3eff:feaf:d29c','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2:0:f816:3fff:fe0e:d40','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2:0:f816:3fff:fe12:64ac','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2:0:f816:3fff:fe78:e52a','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2:0:f816:3fff:fe7f:f31f','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2:0:f816:3fff:fe89:56d9','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2:0:f816:3fff:fe8e:e67d','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2:0:f816:3fff:feba:6019','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2:0:f816:3fff:fecc:bae8','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2:0:f816:3fff:fee3:c3ed','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2:0:f816:3fff:fefa:e31a','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:2::','ALLOCATED','0fd68465-161f-4907-afac-b20c528352e1'),
('2001:db8:40:1::','ALLOCATED','24fa40d8-8cf1-48fe-b5bd-c24a4bdca1d0'),
('2001:db8:40:1:f816:3eff:fe7c:e1d4','ALLOCATED','24fa40d8-8cf1-48fe-b5bd-c24a4bdca1d0'),
('2001:db8:40:1:f816:3fff:feb8:2978','ALLOCATED','24fa40d8-8cf1-48fe-b5bd-c24a4bdca1d0'),
('2001:db8:ffff::ad','ALLOCATED','77b6f959-f9d0-4218-9e83-b4e5222c010b'),
('203.0.113.105','ALLOCATED','c743f530-0916-43ce-9962-1649f1dd8851'),
('203.0.113.114','ALLOCATED','c743f530-0916-43ce-9962-1649f1dd8851'),
('203.0.113.127','ALLOCATED','c743f530-0916-43ce-9962-1649f1dd8851'),
('203.0.113.142','ALLOCATED','c743f530-0916-43ce-9962-1649f1dd8851'),
('203.0.113.145','ALLOCATED','c743f530-0916-43ce-9962-1649f1dd8851'),
('203.0.113.156','ALLOCATED','c743f530-0916-43ce-9962-1649f1dd8851'),
('203.0.113.169','ALLOCATED','c743f530-0916-43ce-9962-1649f1dd8851'),
('203.0.113.179','ALLOCATED','c743f530-0916-43ce-9962-1649f1dd8851');
CREATE TABLE `ipamsubnets` (
  `id` varchar(36) NOT NULL,
  `neutron_subnet_id` varchar(36) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ipamsubnets` VALUES
('0749b3b8-bb4f-4e86-99b5-a72eb984577c','7970904a-35c2-4e7b-96da-020243e0578d'),
('0fd68465-161f-4907-afac-b20c528352e1','67623545-1476-4146-9f4a-8430dcd53e1a'),
('2063de15-4f60-4cc2-a385-2e019227feb7','fb854140-3a53-444e-b1fd-8e416521738f'),
('24fa40d8-8cf1-48fe-b5bd-c24a4bdca1d0','a73c7102-d32f-4da3-a014-7831857e9879'),
('35c4e4c0-a22a-4ab8-892d-5a4a5f76ca39','c13542d6-bf9d-4e15-a51a-a09e02fb436f'),
('3f7281d7-3a71-4530-a461-b9a63e465401','fb6fb628-5d91-4b73-b859-cae17db0e6d4'),
('48c5619a-a871-4d9b-9571-6a07875e7917','673c0955-6393-4e42-a5f6-6c839a94da1a'),
('77b6f959-f9d0-4218-9e83-b4e5222c010b','e5e2b0be-1fe8-4cfe-aabd-dbc36556ec50'),
('77d6aa07-f205-43e4-863b-7119d48c03ad','fc2e8520-362c-4de7-9b78-defc20ae107b'),
('7cda4c79-2ec8-49fc-ab7f-8271ff97302f','2978a7dc-b109-4190-a591-4173fd114b0f'),
('890e35f5-b91a-4dc8-a1bc-7407d4fab061','761b83a9-ab24-4679-ad3d-9783b55056e5'),
('aaa0b932-2527-4cc1-9ec9-340a4c23909c','5fb81c79-f601-4409-9321-2a47ff314b46'),
('b7b82a12-a03c-4683-9a2b-806ba75635a5','ef5c6408-e1bd-4451-ac6c-601c013ff8b2'),
('c743f530-0916-43ce-9962-1649f1dd8851','e5a942a6-a1f2-402f-8a41-7f6630435367'),
('d363ba5a-9f4d-453d-999b-60bad67aef85','fbe7f598-7590-4f9c-a4b9-7348a6a7ab20'),
('da3ba10a-7099-46c7-8dae-7455ddbfa631','280388ad-cc97-441b-a514-23d53f0cc10e');
CREATE TABLE `local_ip_associations` (
  `local_ip_id` varchar(36) NOT NULL,
  `fixed_port_id` varchar(36) NOT NULL,
  `fixed_ip` varchar(64) NOT NULL,
  PRIMARY KEY (`local_ip_id`,`fixed_port_id`),
  KEY `fixed_port_id` (`fixed_port_id`),
  CONSTRAINT `local_ip_associations_ibfk_1` FOREIGN KEY (`local_ip_id`) REFERENCES `local_ips` (`id`),
  CONSTRAINT `local_ip_associations_ibfk_2` FOREIGN KEY (`fixed_port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `local_ips` (
  `id` varchar(36) NOT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `project_id` varchar(255) DEFAULT NULL,
  `local_port_id` varchar(36) NOT NULL,
  `network_id` varchar(36) NOT NULL,
  `local_ip_address` varchar(64) NOT NULL,
  `ip_mode` varchar(32) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `standard_attr_id` (`standard_attr_id`),
  KEY `local_port_id` (`local_port_id`),
  KEY `ix_local_ips_project_id` (`project_id`),
  CONSTRAINT `local_ips_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE,
  CONSTRAINT `local_ips_ibfk_2` FOREIGN KEY (`local_port_id`) REFERENCES `ports` (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `logs` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `resource_type` varchar(36) NOT NULL,
  `resource_id` varchar(36) DEFAULT NULL,
  `target_id` varchar(36) DEFAULT NULL,
  `event` varchar(255) NOT NULL,
  `enabled` tinyint(1) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `standard_attr_id` (`standard_attr_id`),
  KEY `ix_logs_target_id` (`target_id`),
  KEY `ix_logs_resource_id` (`resource_id`),
  KEY `ix_logs_project_id` (`project_id`),
  CONSTRAINT `logs_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `logs` VALUES
('cf1822ffbc684778ab491044d5e34124','331348a2-8004-4196-b2ab-be1f66ab1789',110,'watch','security_group','f93f7e06-050f-4e35-86ad-2234723b3af8',NULL,'ALL',1);
CREATE TABLE `meteringlabelrules` (
  `id` varchar(36) NOT NULL,
  `direction` enum('ingress','egress') DEFAULT NULL,
  `remote_ip_prefix` varchar(64) DEFAULT NULL,
  `metering_label_id` varchar(36) NOT NULL,
  `excluded` tinyint(1) DEFAULT 0,
  `source_ip_prefix` varchar(64) DEFAULT NULL,
  `destination_ip_prefix` varchar(64) DEFAULT NULL,
  PRIMARY KEY (`id`),
  KEY `metering_label_id` (`metering_label_id`),
  CONSTRAINT `meteringlabelrules_ibfk_1` FOREIGN KEY (`metering_label_id`) REFERENCES `meteringlabels` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `meteringlabels` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `description` varchar(1024) DEFAULT NULL,
  `shared` tinyint(1) DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `ix_meteringlabels_project_id` (`project_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ml2_distributed_port_bindings` (
  `port_id` varchar(36) NOT NULL,
  `host` varchar(255) NOT NULL,
  `router_id` varchar(36) DEFAULT NULL,
  `vif_type` varchar(64) NOT NULL,
  `vif_details` varchar(4095) NOT NULL DEFAULT '',
  `vnic_type` varchar(64) NOT NULL DEFAULT 'normal',
  `profile` varchar(4095) NOT NULL DEFAULT '',
  `status` varchar(16) NOT NULL,
  PRIMARY KEY (`port_id`,`host`),
  CONSTRAINT `ml2_distributed_port_bindings_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ml2_flat_allocations` (
  `physical_network` varchar(64) NOT NULL,
  PRIMARY KEY (`physical_network`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ml2_flat_allocations` VALUES
('physnet1'),
('physnet2'),
('physnet3');
CREATE TABLE `ml2_geneve_allocations` (
  `geneve_vni` int(11) NOT NULL,
  `allocated` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`geneve_vni`),
  KEY `ix_ml2_geneve_allocations_allocated` (`allocated`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ml2_geneve_allocations` VALUES
(1,1),
(2,1),
(3,1),
(4,1),
(5,1);
CREATE TABLE `ml2_geneve_endpoints` (
  `ip_address` varchar(64) NOT NULL,
  `host` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`ip_address`),
  UNIQUE KEY `unique_ml2_geneve_endpoints0host` (`host`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ml2_gre_allocations` (
  `gre_id` int(11) NOT NULL,
  `allocated` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`gre_id`),
  KEY `ix_ml2_gre_allocations_allocated` (`allocated`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ml2_gre_endpoints` (
  `ip_address` varchar(64) NOT NULL,
  `host` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`ip_address`),
  UNIQUE KEY `unique_ml2_gre_endpoints0host` (`host`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ml2_port_binding_levels` (
  `port_id` varchar(36) NOT NULL,
  `host` varchar(255) NOT NULL,
  `level` int(11) NOT NULL,
  `driver` varchar(64) DEFAULT NULL,
  `segment_id` varchar(36) DEFAULT NULL,
  PRIMARY KEY (`port_id`,`host`,`level`),
  KEY `ml2_port_binding_levels_ibfk_2` (`segment_id`),
  CONSTRAINT `ml2_port_binding_levels_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE,
  CONSTRAINT `ml2_port_binding_levels_ibfk_2` FOREIGN KEY (`segment_id`) REFERENCES `networksegments` (`id`) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ml2_port_binding_levels` VALUES
('0043dd4a-d343-4ad0-ab3d-aec009c52344','gw2',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('004ce002-935b-4b13-be5e-9b3b6d230d77','gw2',0,'ovn','a792557f-fdbb-44d2-be63-1cb7cba45122'),
('0295eb33-788b-457e-ae9a-61297de3fce4','hv2',0,'ovn','a792557f-fdbb-44d2-be63-1cb7cba45122'),
('1d7e92ad-80fe-41ea-83a4-94c874ce59a6','gw1',0,'ovn','a792557f-fdbb-44d2-be63-1cb7cba45122'),
('218957db-bfad-49e6-a391-712a82fab328','gw1',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('22934694-483c-4a93-8f88-568250ebc1b9','gw1',0,'ovn','a792557f-fdbb-44d2-be63-1cb7cba45122'),
('2495311d-fb40-4d68-9e0a-8c784c6beb7b','gw2',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('290c7e92-9475-4d95-a5d0-ecaf5fa2e79d','gw1',0,'ovn','90f1c96e-5cb9-43d0-8b79-802b6fd79726'),
('2a4ba450-1d2a-4d30-adb7-6578722d8652','hv2',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('2bd4c5a7-96d7-4329-bb8c-09ef8643576e','hv2',0,'ovn','4141c9b6-b69f-49aa-bcb3-8f4bb903c2e2'),
('2e14542a-58b8-4a03-bf55-d594eaad14a6','gw2',0,'ovn','4dad2457-8e1d-49e3-bbc0-070a36f86d32'),
('45e40cd8-9d1e-4c86-841a-14d8f217f66e','gw1',0,'ovn','a9a8bcbb-47ee-43a7-a3ec-9e7bb72a3428'),
('50843fa4-6aa9-4ef7-a9f1-b3d82a719ba3','hv2',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('5f2431ee-c7d0-49c4-8220-30ac6464941f','hv2',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('6fd2591b-f7b1-47b3-9726-eb8361d5f79f','gw1',0,'ovn','a9a8bcbb-47ee-43a7-a3ec-9e7bb72a3428'),
('718f83cc-a01e-4475-8fe3-58b795bba67b','gw1',0,'ovn','a5968782-bb28-44c7-af75-0da2b599d72d'),
('7b814e1e-2004-47a4-9145-a536ae9935e0','hv2',0,'ovn','a9a8bcbb-47ee-43a7-a3ec-9e7bb72a3428'),
('7da380d4-2a88-46fb-99d8-5752c42dff32','gw1',0,'ovn','5eec8297-d1d7-4d98-a44f-e9dd7d00e6c3'),
('8a8271b4-5002-45c9-81ac-d3a80a6ec8c9','hv1',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('a1992bc3-327f-4d1d-b963-fd74337eee1f','hv2',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('a2be6e90-c1c4-407d-b70c-efd28583548b','hv2',0,'ovn','a9a8bcbb-47ee-43a7-a3ec-9e7bb72a3428'),
('a5f2f6be-f10b-4a92-b24d-c61c31b9f065','gw1',0,'ovn','a792557f-fdbb-44d2-be63-1cb7cba45122'),
('a808a578-ffcb-4a19-86a2-ac9ec5b45cf1','gw1',0,'ovn','e2a63e6a-1f84-4407-8805-52f3ba81ab9e'),
('aa6cddb7-f086-4790-82bd-51dfa0d3fe10','hv2',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('b36de8e4-fc5d-4c4a-843c-b51b7a64ed99','hv2',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('bccf8a9c-65a5-4bb7-983f-632644708325','gw1',0,'ovn','a9a8bcbb-47ee-43a7-a3ec-9e7bb72a3428'),
('bfdc55bc-68a9-49cc-8d68-bc168a662b62','gw1',0,'ovn','a5968782-bb28-44c7-af75-0da2b599d72d'),
('d91a914a-0d64-4cd9-a92c-9e42674599fa','gw2',0,'ovn','ace1a86f-5720-4389-bc91-1668b9659042'),
('e1f96078-3556-460d-893f-99b213752acb','gw1',0,'ovn','4dad2457-8e1d-49e3-bbc0-070a36f86d32'),
('ea50ea88-2599-474d-9d91-798c4caa3a8f','hv1',0,'ovn','a792557f-fdbb-44d2-be63-1cb7cba45122'),
('eb2df5da-196c-4367-9993-d1b2e24204b9','hv2',0,'ovn','a792557f-fdbb-44d2-be63-1cb7cba45122'),
('f1a2077e-880e-4217-bc62-cf8a1a9eb5db','gw2',0,'ovn','4dad2457-8e1d-49e3-bbc0-070a36f86d32');
CREATE TABLE `ml2_port_bindings` (
  `port_id` varchar(36) NOT NULL,
  `host` varchar(255) NOT NULL DEFAULT '',
  `vif_type` varchar(64) NOT NULL,
  `vnic_type` varchar(64) NOT NULL DEFAULT 'normal',
  `profile` varchar(4095) NOT NULL DEFAULT '',
  `vif_details` varchar(4095) NOT NULL DEFAULT '',
  `status` varchar(16) NOT NULL DEFAULT 'ACTIVE',
  PRIMARY KEY (`port_id`,`host`),
  CONSTRAINT `ml2_port_bindings_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ml2_port_bindings` VALUES
('0043dd4a-d343-4ad0-ab3d-aec009c52344','gw2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('004ce002-935b-4b13-be5e-9b3b6d230d77','gw2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('0295eb33-788b-457e-ae9a-61297de3fce4','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('0ca90419-6813-40da-b19d-f79150a5b482','','unbound','normal','','','ACTIVE'),
('0d61ba12-af0a-4f86-a12c-1f670b1adf08','','unbound','normal','{\"vtep-physical-switch\": \"tor1\", \"vtep-logical-switch\": \"blue\"}','','ACTIVE'),
('13994e8b-47c2-474e-98aa-9a196d3a5162','','unbound','normal','','','ACTIVE'),
('1ba5f224-7c80-4fe8-8371-5d5d58a7009d','','unbound','normal','','','ACTIVE'),
('1d7e92ad-80fe-41ea-83a4-94c874ce59a6','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('218957db-bfad-49e6-a391-712a82fab328','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('22934694-483c-4a93-8f88-568250ebc1b9','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('2495311d-fb40-4d68-9e0a-8c784c6beb7b','gw2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('28228b66-b86d-4c5b-b1cd-130c0071278a','','unbound','normal','','','ACTIVE'),
('290c7e92-9475-4d95-a5d0-ecaf5fa2e79d','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('2a4ba450-1d2a-4d30-adb7-6578722d8652','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('2bd4c5a7-96d7-4329-bb8c-09ef8643576e','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('2e14542a-58b8-4a03-bf55-d594eaad14a6','gw2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('3366d8f0-9c94-4e4b-94e5-f89e1fa6709c','','unbound','normal','','','ACTIVE'),
('45e40cd8-9d1e-4c86-841a-14d8f217f66e','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('4e3a24d5-c685-4666-bb31-6a97460a08a9','','unbound','normal','','','ACTIVE'),
('5073a265-2225-4413-b970-06e1ad318384','','unbound','normal','','','ACTIVE'),
('50843fa4-6aa9-4ef7-a9f1-b3d82a719ba3','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('509353b2-afa9-463f-a9c9-f36690c8035a','','unbound','normal','','','ACTIVE'),
('559950f3-aec5-4ac1-95cb-5b2de962ac3a','','unbound','normal','','','ACTIVE'),
('592d44b4-f89b-4776-94a7-7624d6f48a57','','unbound','normal','','','ACTIVE'),
('5f2431ee-c7d0-49c4-8220-30ac6464941f','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('6fd2591b-f7b1-47b3-9726-eb8361d5f79f','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('701b7df4-f201-4b39-aded-b3611f990e99','','unbound','normal','','{\"parent_hostname\": \"\"}','ACTIVE'),
('718f83cc-a01e-4475-8fe3-58b795bba67b','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('7478ed5a-7451-463f-9576-5b1370035952','','unbound','normal','','','ACTIVE'),
('7b814e1e-2004-47a4-9145-a536ae9935e0','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('7da380d4-2a88-46fb-99d8-5752c42dff32','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('80757799-7cf6-45ec-9ec8-c097724b8ccd','','unbound','normal','','','ACTIVE'),
('822b8f81-2738-4d7d-ae75-d1005f2fe48d','','unbound','normal','','','ACTIVE'),
('85e58d02-cf8f-4b64-b0f0-5a46f4d1e9e9','','unbound','normal','','','ACTIVE'),
('8a8271b4-5002-45c9-81ac-d3a80a6ec8c9','hv1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('8f6ada77-e015-425b-9e63-1aecad02e9c4','','unbound','normal','','','ACTIVE'),
('957c8089-6d09-4907-b073-85c0b44ef1a3','','unbound','normal','','','ACTIVE'),
('96cc74ea-0f51-4097-9136-a6c7862ba5fa','','unbound','normal','','','ACTIVE'),
('99df18c9-cfb9-4b1f-89e2-425d1eb5523b','','ovs','normal','{\"parent_name\": \"a2be6e90-c1c4-407d-b70c-efd28583548b\", \"tag\": 2995}','','ACTIVE'),
('9dab3999-016a-4608-a471-894e1d58de30','','unbound','normal','','','ACTIVE'),
('a1992bc3-327f-4d1d-b963-fd74337eee1f','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('a2be6e90-c1c4-407d-b70c-efd28583548b','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('a5f2f6be-f10b-4a92-b24d-c61c31b9f065','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('a71b0476-9e2c-4c06-9c6b-7ef5b6152bbc','','unbound','normal','','','ACTIVE'),
('a808a578-ffcb-4a19-86a2-ac9ec5b45cf1','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('aa3a02c3-2516-4d36-a4c5-2236fc6089c8','','unbound','normal','','','ACTIVE'),
('aa6cddb7-f086-4790-82bd-51dfa0d3fe10','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('aaaa9d75-47ac-40bc-8e13-1cff129420c6','','unbound','normal','','','ACTIVE'),
('b2d8666e-8460-4ce9-bdad-4cd37a52049e','','ovs','normal','{\"parent_name\": \"a2be6e90-c1c4-407d-b70c-efd28583548b\", \"tag\": 2068}','','ACTIVE'),
('b36de8e4-fc5d-4c4a-843c-b51b7a64ed99','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('bb55f01e-fc96-4e05-baf6-ac77578470f2','','unbound','normal','','','ACTIVE'),
('bb66aa2d-ce91-498a-a5fb-c33fcc05fd38','','unbound','normal','','','ACTIVE'),
('bccf8a9c-65a5-4bb7-983f-632644708325','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('bfdc55bc-68a9-49cc-8d68-bc168a662b62','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('c4a4f368-bb4d-4fa8-aaf0-d0c9dabb450d','','unbound','normal','{\"parent_name\": \"8a8271b4-5002-45c9-81ac-d3a80a6ec8c9\", \"tag\": 42}','','ACTIVE'),
('c569e1fd-6d9a-41de-876f-5682ce9f1809','','unbound','normal','','','ACTIVE'),
('d91a914a-0d64-4cd9-a92c-9e42674599fa','gw2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('dbb60da9-c6b5-4271-bc01-c217be286c6f','','unbound','normal','','','ACTIVE'),
('dcbe22c2-a21f-4ca0-8c81-d29aeb04c8d9','','unbound','normal','','','ACTIVE'),
('e1f96078-3556-460d-893f-99b213752acb','gw1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('e2ea5152-da00-431f-acc7-0879123b4a00','','unbound','normal','','','ACTIVE'),
('e6b971de-99a6-409c-a150-099d29a674f0','','unbound','normal','','','ACTIVE'),
('ea50ea88-2599-474d-9d91-798c4caa3a8f','hv1','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('eb2df5da-196c-4367-9993-d1b2e24204b9','hv2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('ee23f9bc-1707-40e2-9f77-4bc400ca75ea','','unbound','normal','','','ACTIVE'),
('f1a2077e-880e-4217-bc62-cf8a1a9eb5db','gw2','ovs','normal','','{\"port_filter\": true, \"connectivity\": \"l2\", \"ovs_create_tap\": true, \"bridge_name\": \"br-int\", \"datapath_type\": \"netdev\"}','ACTIVE'),
('f24367db-f3b0-4449-99e3-b5a9dec39dba','','unbound','normal','','','ACTIVE'),
('f7f04c77-5436-4e41-9819-52179c20ef15','','unbound','normal','','','ACTIVE'),
('f8919414-2cea-4c20-a692-7e0f207c3db5','','unbound','normal','','','ACTIVE'),
('fc3d8461-7c20-4020-934e-978241a254f8','','unbound','normal','','','ACTIVE'),
('fe1e53d4-68ae-4a1e-90f5-f16d832a0b71','','unbound','normal','','','ACTIVE');
CREATE TABLE `ml2_vlan_allocations` (
  `physical_network` varchar(64) NOT NULL,
  `vlan_id` int(11) NOT NULL,
  `allocated` tinyint(1) NOT NULL,
  PRIMARY KEY (`physical_network`,`vlan_id`),
  KEY `ix_ml2_vlan_allocations_physical_network_allocated` (`physical_network`,`allocated`),
  CONSTRAINT `check_ml2_vlan_allocations0vlan_id` CHECK (`vlan_id` >= 1 and `vlan_id` <= 4094)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ml2_vlan_allocations` VALUES
('physnet1',1915,1),
('physnet1',1916,1),
('physnet1',1957,1),
('physnet1',1975,1);
CREATE TABLE `ml2_vxlan_allocations` (
  `vxlan_vni` int(11) NOT NULL,
  `allocated` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`vxlan_vni`),
  KEY `ix_ml2_vxlan_allocations_allocated` (`allocated`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ml2_vxlan_endpoints` (
  `ip_address` varchar(64) NOT NULL,
  `udp_port` int(11) NOT NULL,
  `host` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`ip_address`),
  UNIQUE KEY `unique_ml2_vxlan_endpoints0host` (`host`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ndp_proxies` (
  `project_id` varchar(255) DEFAULT NULL,
  `name` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `router_id` varchar(36) NOT NULL,
  `port_id` varchar(36) NOT NULL,
  `ip_address` varchar(64) NOT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `standard_attr_id` (`standard_attr_id`),
  UNIQUE KEY `uniq_ndp_proxy0router_id0ip_address` (`router_id`,`ip_address`),
  KEY `port_id` (`port_id`),
  KEY `ix_ndp_proxies_project_id` (`project_id`),
  CONSTRAINT `ndp_proxies_ibfk_1` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`) ON DELETE CASCADE,
  CONSTRAINT `ndp_proxies_ibfk_2` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE,
  CONSTRAINT `ndp_proxies_ibfk_3` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `network_segment_ranges` (
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `default` tinyint(1) NOT NULL,
  `shared` tinyint(1) NOT NULL,
  `project_id` varchar(255) DEFAULT NULL,
  `network_type` enum('vlan','vxlan','gre','geneve') NOT NULL,
  `physical_network` varchar(64) NOT NULL DEFAULT '',
  `minimum` int(11) DEFAULT NULL,
  `maximum` int(11) DEFAULT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `standard_attr_id` (`standard_attr_id`),
  UNIQUE KEY `uniq_network_segment_ranges` (`default`,`network_type`,`physical_network`,`minimum`,`maximum`),
  CONSTRAINT `network_segment_ranges_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `network_segment_ranges` VALUES
('06a40007-fe70-44f0-9d60-28b56147ff4b',NULL,1,1,NULL,'vlan','physnet1',1000,1999,41),
('32faf3a0-80e9-416f-8d2a-1528b7886691',NULL,1,1,NULL,'geneve','',1,65536,37);
CREATE TABLE `network_subnet_lock` (
  `network_id` varchar(36) NOT NULL,
  `subnet_id` varchar(36) DEFAULT NULL,
  PRIMARY KEY (`network_id`),
  CONSTRAINT `network_subnet_lock_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `network_subnet_lock` VALUES
('134abeab-397d-4088-8e5f-66afe0f63345','2978a7dc-b109-4190-a591-4173fd114b0f'),
('2263702f-7c02-43bf-8b65-85206c762ae3','fb854140-3a53-444e-b1fd-8e416521738f'),
('3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','67623545-1476-4146-9f4a-8430dcd53e1a'),
('5adec6e1-2ab9-47e3-8700-5b990d462424','fc2e8520-362c-4de7-9b78-defc20ae107b'),
('8c200baf-65aa-4761-9306-1090759c4787','761b83a9-ab24-4679-ad3d-9783b55056e5'),
('9720f5a2-0429-45ab-8d9b-fc344f6c9984','c13542d6-bf9d-4e15-a51a-a09e02fb436f'),
('b5f77732-4ae8-421b-b59c-769587e17b83','e5e2b0be-1fe8-4cfe-aabd-dbc36556ec50'),
('bfa8d24c-495c-4287-8834-bea047b68057','fbe7f598-7590-4f9c-a4b9-7348a6a7ab20'),
('d1be7839-46bf-4d83-9669-82cd584c4cb8','a73c7102-d32f-4da3-a014-7831857e9879'),
('e717e3d3-0780-41b3-9daa-27211da11be4','673c0955-6393-4e42-a5f6-6c839a94da1a');
CREATE TABLE `networkdhcpagentbindings` (
  `network_id` varchar(36) NOT NULL,
  `dhcp_agent_id` varchar(36) NOT NULL,
  `binding_index` int(11) NOT NULL DEFAULT 1,
  PRIMARY KEY (`network_id`,`dhcp_agent_id`),
  UNIQUE KEY `uniq_network_dhcp_agent_binding0network_id0binding_index0` (`network_id`,`binding_index`),
  KEY `dhcp_agent_id` (`dhcp_agent_id`),
  CONSTRAINT `networkdhcpagentbindings_ibfk_1` FOREIGN KEY (`dhcp_agent_id`) REFERENCES `agents` (`id`) ON DELETE CASCADE,
  CONSTRAINT `networkdhcpagentbindings_ibfk_2` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `networkdnsdomains` (
  `network_id` varchar(36) NOT NULL,
  `dns_domain` varchar(255) NOT NULL,
  PRIMARY KEY (`network_id`),
  CONSTRAINT `networkdnsdomains_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `networkdnsdomains` VALUES
('3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','back.example.test.');
CREATE TABLE `networkpvlan` (
  `network_id` varchar(36) NOT NULL,
  `pvlan` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`network_id`),
  CONSTRAINT `networkpvlan_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `networkrbacs` (
  `id` varchar(36) NOT NULL,
  `object_id` varchar(36) NOT NULL,
  `project_id` varchar(255) DEFAULT NULL,
  `target_project` varchar(255) NOT NULL,
  `action` varchar(255) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_networkrbacs0target_project0object_id0action` (`target_project`,`object_id`,`action`),
  KEY `object_id` (`object_id`),
  KEY `ix_networkrbacs_project_id` (`project_id`),
  KEY `ix_networkrbacs_action` (`action`),
  KEY `ix_networkrbacs_target_project` (`target_project`),
  CONSTRAINT `networkrbacs_ibfk_1` FOREIGN KEY (`object_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `networkrbacs` VALUES
('28d7d62c-d659-4113-b8b0-cac3c70d1c35','bfa8d24c-495c-4287-8834-bea047b68057','d95bafc8f2a4427b9cf4bb99f4bea973','cf1822ffbc684778ab491044d5e34124','access_as_external'),
('2ca99e0d-48c1-4891-ac2c-f38d6fa811d7','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','5c6e433715ba4bdd977219d30e7a269f','cf1822ffbc684778ab491044d5e34124','access_as_shared'),
('2f28f5f4-b704-4815-b14b-ad97946df1b4','d1be7839-46bf-4d83-9669-82cd584c4cb8','d95bafc8f2a4427b9cf4bb99f4bea973','*','access_as_shared'),
('f8e164ac-4bd5-483a-8e67-d0e0fe835af3','b5f77732-4ae8-421b-b59c-769587e17b83','d95bafc8f2a4427b9cf4bb99f4bea973','*','access_as_external');
CREATE TABLE `networks` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `status` varchar(16) DEFAULT NULL,
  `admin_state_up` tinyint(1) DEFAULT NULL,
  `mtu` int(11) NOT NULL DEFAULT 1500,
  `vlan_transparent` tinyint(1) DEFAULT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  `availability_zone_hints` varchar(255) DEFAULT NULL,
  `qinq` tinyint(1) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_networks0standard_attr_id` (`standard_attr_id`),
  KEY `ix_networks_project_id` (`project_id`),
  CONSTRAINT `networks_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `networks` VALUES
('d95bafc8f2a4427b9cf4bb99f4bea973','134abeab-397d-4088-8e5f-66afe0f63345','storage','ACTIVE',1,1500,0,28,NULL,0),
('d95bafc8f2a4427b9cf4bb99f4bea973','2263702f-7c02-43bf-8b65-85206c762ae3','racks','ACTIVE',1,1500,0,38,NULL,0),
('5c6e433715ba4bdd977219d30e7a269f','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','back','ACTIVE',1,1400,0,55,NULL,0),
('cf1822ffbc684778ab491044d5e34124','5adec6e1-2ab9-47e3-8700-5b990d462424','twin','ACTIVE',1,1442,0,70,NULL,0),
('cf1822ffbc684778ab491044d5e34124','8c200baf-65aa-4761-9306-1090759c4787','bench','ACTIVE',1,1442,0,66,NULL,0),
('cf1822ffbc684778ab491044d5e34124','9720f5a2-0429-45ab-8d9b-fc344f6c9984','rig','ACTIVE',1,1500,0,74,NULL,0),
('d95bafc8f2a4427b9cf4bb99f4bea973','b5f77732-4ae8-421b-b59c-769587e17b83','public','ACTIVE',1,1500,0,19,NULL,0),
('d95bafc8f2a4427b9cf4bb99f4bea973','bfa8d24c-495c-4287-8834-bea047b68057','partner','ACTIVE',1,1500,0,24,NULL,0),
('d95bafc8f2a4427b9cf4bb99f4bea973','d1be7839-46bf-4d83-9669-82cd584c4cb8','campus','ACTIVE',1,1500,0,32,NULL,0),
('5c6e433715ba4bdd977219d30e7a269f','e717e3d3-0780-41b3-9daa-27211da11be4','front','ACTIVE',1,1442,0,50,NULL,0),
('cf1822ffbc684778ab491044d5e34124','f84c0880-5f48-4036-9a85-aff8c930e323','bare','ACTIVE',0,1442,0,78,NULL,0);
CREATE TABLE `networksecuritybindings` (
  `network_id` varchar(36) NOT NULL,
  `port_security_enabled` tinyint(1) NOT NULL,
  PRIMARY KEY (`network_id`),
  CONSTRAINT `networksecuritybindings_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `networksecuritybindings` VALUES
('134abeab-397d-4088-8e5f-66afe0f63345',0),
('2263702f-7c02-43bf-8b65-85206c762ae3',1),
('3cee6a33-03ee-4ec2-af38-c5f6cbcb942a',1),
('5adec6e1-2ab9-47e3-8700-5b990d462424',1),
('8c200baf-65aa-4761-9306-1090759c4787',1),
('9720f5a2-0429-45ab-8d9b-fc344f6c9984',1),
('b5f77732-4ae8-421b-b59c-769587e17b83',1),
('bfa8d24c-495c-4287-8834-bea047b68057',1),
('d1be7839-46bf-4d83-9669-82cd584c4cb8',1),
('e717e3d3-0780-41b3-9daa-27211da11be4',1),
('f84c0880-5f48-4036-9a85-aff8c930e323',1);
CREATE TABLE `networksegments` (
  `id` varchar(36) NOT NULL,
  `network_id` varchar(36) NOT NULL,
  `network_type` varchar(32) NOT NULL,
  `physical_network` varchar(64) DEFAULT NULL,
  `segmentation_id` int(11) DEFAULT NULL,
  `is_dynamic` tinyint(1) NOT NULL DEFAULT 0,
  `segment_index` int(11) NOT NULL DEFAULT 0,
  `standard_attr_id` bigint(20) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_networksegments0standard_attr_id` (`standard_attr_id`),
  UNIQUE KEY `uniq_networksegment0network_id0network_type0physnet0sidx` (`network_id`,`network_type`,`physical_network`,`segment_index`),
  CONSTRAINT `networksegments_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE,
  CONSTRAINT `networksegments_ibfk_2` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `networksegments` VALUES
('4141c9b6-b69f-49aa-bcb3-8f4bb903c2e2','2263702f-7c02-43bf-8b65-85206c762ae3','vlan','physnet1',1916,0,0,39,NULL),
('4269f61f-689c-4611-b21c-faf06dda1cde','2263702f-7c02-43bf-8b65-85206c762ae3','flat','physnet3',NULL,0,1,42,'rack2'),
('4dad2457-8e1d-49e3-bbc0-070a36f86d32','b5f77732-4ae8-421b-b59c-769587e17b83','flat','physnet1',NULL,0,0,20,NULL),
('5eec8297-d1d7-4d98-a44f-e9dd7d00e6c3','5adec6e1-2ab9-47e3-8700-5b990d462424','geneve',NULL,4,0,0,71,NULL),
('90f1c96e-5cb9-43d0-8b79-802b6fd79726','9720f5a2-0429-45ab-8d9b-fc344f6c9984','vlan','physnet1',1915,0,0,75,NULL),
('a5968782-bb28-44c7-af75-0da2b599d72d','bfa8d24c-495c-4287-8834-bea047b68057','vlan','physnet1',1957,0,0,25,NULL),
('a792557f-fdbb-44d2-be63-1cb7cba45122','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','geneve',NULL,2,0,0,56,NULL),
('a9a8bcbb-47ee-43a7-a3ec-9e7bb72a3428','8c200baf-65aa-4761-9306-1090759c4787','geneve',NULL,3,0,0,67,NULL),
('ace1a86f-5720-4389-bc91-1668b9659042','e717e3d3-0780-41b3-9daa-27211da11be4','geneve',NULL,1,0,0,51,NULL),
('db2afc3f-5452-4424-a124-3a5c79717ede','f84c0880-5f48-4036-9a85-aff8c930e323','geneve',NULL,5,0,0,79,NULL),
('e2a63e6a-1f84-4407-8805-52f3ba81ab9e','d1be7839-46bf-4d83-9669-82cd584c4cb8','vlan','physnet1',1975,0,0,33,NULL),
('f6267fac-fc2e-446f-bedb-af04ff1eba77','134abeab-397d-4088-8e5f-66afe0f63345','flat','physnet2',NULL,0,0,29,NULL);
CREATE TABLE `ovn_hash_ring` (
  `node_uuid` varchar(36) NOT NULL,
  `group_name` varchar(256) NOT NULL,
  `hostname` varchar(256) NOT NULL,
  `created_at` datetime NOT NULL,
  `updated_at` datetime NOT NULL,
  PRIMARY KEY (`node_uuid`,`group_name`),
  KEY `ix_ovn_hash_ring_node_uuid` (`node_uuid`),
  KEY `ix_ovn_hash_ring_group_name` (`group_name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ovn_revision_numbers` (
  `standard_attr_id` bigint(20) DEFAULT NULL,
  `resource_uuid` varchar(36) NOT NULL,
  `resource_type` varchar(36) NOT NULL,
  `revision_number` bigint(20) NOT NULL DEFAULT 0,
  `created_at` datetime NOT NULL,
  `updated_at` timestamp NULL DEFAULT NULL,
  PRIMARY KEY (`resource_uuid`,`resource_type`),
  KEY `standard_attr_id` (`standard_attr_id`),
  KEY `ix_ovn_revision_numbers_resource_uuid` (`resource_uuid`),
  KEY `ix_ovn_revision_numbers_resource_type` (`resource_type`),
  CONSTRAINT `ovn_revision_numbers_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE SET NULL
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ovn_revision_numbers` VALUES
(133,'0043dd4a-d343-4ad0-ab3d-aec009c52344','ports',5,'2026-12-29 18:16:41','2026-12-29 18:17:35'),
(185,'004ce002-935b-4b13-be5e-9b3b6d230d77','ports',3,'2026-12-29 18:17:32','2026-12-29 18:17:32'),
(139,'0295eb33-788b-457e-ae9a-61297de3fce4','ports',3,'2026-12-29 18:16:49','2026-12-29 18:16:49'),
(181,'02f83ee9-955c-4ce1-811c-9aa4ce7155fe','floatingips',4,'2026-12-29 18:17:28','2026-12-29 18:17:30'),
(92,'04adda9f-2a81-4fb7-8556-98fbc18ef84a','security_groups',1,'2026-12-29 18:15:23','2026-12-29 18:15:23'),
(21,'0ca90419-6813-40da-b19d-f79150a5b482','ports',1,'2026-12-29 18:14:38','2026-12-29 18:14:39'),
(93,'0d31e5e4-4fbc-42ce-a2a8-497587791868','security_group_rules',0,'2026-12-29 18:15:23','2026-12-29 18:15:23'),
(187,'0d61ba12-af0a-4f86-a12c-1f670b1adf08','ports',1,'2026-12-29 18:17:34','2026-12-29 18:17:34'),
(105,'11bd9465-c6a2-463f-bc65-80463ed4192f','security_group_rules',0,'2026-12-29 18:15:26','2026-12-29 18:15:26'),
(28,'134abeab-397d-4088-8e5f-66afe0f63345','networks',1,'2026-12-29 18:14:45','2026-12-29 18:14:45'),
(121,'179cc891-de54-4f5b-96e8-b8faa901913f','routers',3,'2026-12-29 18:16:06','2026-12-29 18:16:10'),
(123,'1ba5f224-7c80-4fe8-8371-5d5d58a7009d','ports',2,'2026-12-29 18:16:12','2026-12-29 18:16:16'),
(123,'1ba5f224-7c80-4fe8-8371-5d5d58a7009d','router_ports',2,'2026-12-29 18:16:12','2026-12-29 18:16:17'),
(150,'1d7e92ad-80fe-41ea-83a4-94c874ce59a6','ports',3,'2026-12-29 18:17:01','2026-12-29 18:17:01'),
(103,'21016aca-9886-4fcc-b9c5-8ca0f2332778','security_group_rules',0,'2026-12-29 18:15:25','2026-12-29 18:15:25'),
(147,'218957db-bfad-49e6-a391-712a82fab328','ports',3,'2026-12-29 18:16:58','2026-12-29 18:16:59'),
(65,'21ebfc89-1733-449a-a7c9-2a5c21e18965','security_group_rules',0,'2026-12-29 18:15:09','2026-12-29 18:15:09'),
(63,'2204b180-7201-4e6a-ab98-08b51ce2989c','security_group_rules',0,'2026-12-29 18:15:09','2026-12-29 18:15:09'),
(38,'2263702f-7c02-43bf-8b65-85206c762ae3','networks',1,'2026-12-29 18:14:53','2026-12-29 18:14:53'),
(141,'22934694-483c-4a93-8f88-568250ebc1b9','ports',3,'2026-12-29 18:16:52','2026-12-29 18:16:52'),
(117,'23ee2580-3ec9-4e7d-81b3-4a24bf78c687','routers',6,'2026-12-29 18:15:55','2026-12-29 18:16:31'),
(148,'2495311d-fb40-4d68-9e0a-8c784c6beb7b','ports',3,'2026-12-29 18:16:59','2026-12-29 18:17:00'),
(58,'280388ad-cc97-441b-a514-23d53f0cc10e','subnets',0,'2026-12-29 18:15:04','2026-12-29 18:15:06'),
(119,'28228b66-b86d-4c5b-b1cd-130c0071278a','ports',2,'2026-12-29 18:15:58','2026-12-29 18:16:02'),
(119,'28228b66-b86d-4c5b-b1cd-130c0071278a','router_ports',2,'2026-12-29 18:15:58','2026-12-29 18:16:03'),
(156,'290c7e92-9475-4d95-a5d0-ecaf5fa2e79d','ports',3,'2026-12-29 18:17:08','2026-12-29 18:17:09'),
(31,'2978a7dc-b109-4190-a591-4173fd114b0f','subnets',0,'2026-12-29 18:14:46','2026-12-29 18:14:48'),
(144,'2a4ba450-1d2a-4d30-adb7-6578722d8652','ports',3,'2026-12-29 18:16:55','2026-12-29 18:16:56'),
(81,'2b7dc86d-f59a-476d-9331-bda1d9437785','address_groups',3,'2026-12-29 18:15:20','2026-12-29 18:15:21'),
(158,'2bd4c5a7-96d7-4329-bb8c-09ef8643576e','ports',3,'2026-12-29 18:17:10','2026-12-29 18:17:11'),
(122,'2e14542a-58b8-4a03-bf55-d594eaad14a6','ports',5,'2026-12-29 18:16:07','2026-12-29 18:16:14'),
(122,'2e14542a-58b8-4a03-bf55-d594eaad14a6','router_ports',1,'2026-12-29 18:16:07','2026-12-29 18:16:10'),
(101,'2fd5ef1e-4ac7-4c1d-929b-db166624a592','security_group_rules',0,'2026-12-29 18:15:25','2026-12-29 18:15:25'),
(57,'3366d8f0-9c94-4e4b-94e5-f89e1fa6709c','ports',4,'2026-12-29 18:15:04','2026-12-29 18:15:08'),
(188,'39a6fcd6-5c89-4dd6-85cd-ef4988cd81ca','security_groups',1,'2026-12-29 18:17:41','2026-12-29 18:17:41'),
(64,'3c6f7c5f-7eda-4540-b0d2-156b96f7e13e','security_group_rules',0,'2026-12-29 18:15:09','2026-12-29 18:15:09'),
(55,'3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','networks',1,'2026-12-29 18:15:03','2026-12-29 18:15:03'),
(45,'44814d2d-29fe-4408-b718-11881be5fb5d','security_groups',1,'2026-12-29 18:14:59','2026-12-29 18:15:00'),
(153,'45e40cd8-9d1e-4c86-841a-14d8f217f66e','ports',3,'2026-12-29 18:17:05','2026-12-29 18:17:05'),
(34,'4e3a24d5-c685-4666-bb31-6a97460a08a9','ports',3,'2026-12-29 18:14:48','2026-12-29 18:14:53'),
(88,'4fc11a66-045c-4086-a9bc-0fd58ea917b8','security_group_rules',0,'2026-12-29 18:15:22','2026-12-29 18:15:22'),
(149,'5073a265-2225-4413-b970-06e1ad318384','ports',1,'2026-12-29 18:17:00','2026-12-29 18:17:00'),
(137,'50843fa4-6aa9-4ef7-a9f1-b3d82a719ba3','ports',3,'2026-12-29 18:16:46','2026-12-29 18:16:47'),
(26,'509353b2-afa9-463f-a9c9-f36690c8035a','ports',1,'2026-12-29 18:14:43','2026-12-29 18:14:43'),
(48,'579aa3f9-1b3c-4963-903c-8e35be613e14','security_group_rules',0,'2026-12-29 18:14:59','2026-12-29 18:15:00'),
(17,'598f3666-a5cc-4bba-82a5-7800497324b0','security_group_rules',0,'2026-12-29 18:14:36','2026-12-29 18:14:36'),
(70,'5adec6e1-2ab9-47e3-8700-5b990d462424','networks',1,'2026-12-29 18:15:14','2026-12-29 18:15:14'),
(136,'5f2431ee-c7d0-49c4-8220-30ac6464941f','ports',3,'2026-12-29 18:16:45','2026-12-29 18:16:46'),
(59,'5fb81c79-f601-4409-9321-2a47ff314b46','subnets',0,'2026-12-29 18:15:06','2026-12-29 18:15:07'),
(191,'60463be4-22f7-4bd5-9f4a-83c0530953d3','security_group_rules',0,'2026-12-29 18:17:41','2026-12-29 18:17:41'),
(171,'6212aa23-f782-4cf8-824f-b9dd2c43370c','floatingips',1,'2026-12-29 18:17:20','2026-12-29 18:17:22'),
(86,'66001456-27e9-4942-872b-b7d36f5d3ca2','security_group_rules',0,'2026-12-29 18:15:22','2026-12-29 18:15:22'),
(54,'673c0955-6393-4e42-a5f6-6c839a94da1a','subnets',0,'2026-12-29 18:15:03','2026-12-29 18:15:03'),
(60,'67623545-1476-4146-9f4a-8430dcd53e1a','subnets',0,'2026-12-29 18:15:07','2026-12-29 18:15:08'),
(154,'6fd2591b-f7b1-47b3-9726-eb8361d5f79f','ports',3,'2026-12-29 18:17:06','2026-12-29 18:17:06'),
(132,'701b7df4-f201-4b39-aded-b3611f990e99','ports',3,'2026-12-29 18:16:38','2026-12-29 18:16:43'),
(14,'706738ba-87ab-417a-ae6d-81b31e157b0f','security_groups',1,'2026-12-29 18:14:36','2026-12-29 18:14:36'),
(130,'718f83cc-a01e-4475-8fe3-58b795bba67b','ports',5,'2026-12-29 18:16:34','2026-12-29 18:16:41'),
(160,'7478ed5a-7451-463f-9576-5b1370035952','ports',1,'2026-12-29 18:17:12','2026-12-29 18:17:12'),
(69,'761b83a9-ab24-4679-ad3d-9783b55056e5','subnets',0,'2026-12-29 18:15:12','2026-12-29 18:15:14'),
(125,'76afeac5-1487-49f8-8e7e-ce8d215d6171','routers',1,'2026-12-29 18:16:21','2026-12-29 18:16:21'),
(46,'78e2fb2f-c974-4a29-b75a-5c4fa82b4d97','security_group_rules',0,'2026-12-29 18:14:59','2026-12-29 18:15:00'),
(35,'7970904a-35c2-4e7b-96da-020243e0578d','subnets',0,'2026-12-29 18:14:49','2026-12-29 18:14:51'),
(128,'7aa5c414-db58-4365-8954-c9242abe5c7c','routers',3,'2026-12-29 18:16:31','2026-12-29 18:16:37'),
(152,'7b814e1e-2004-47a4-9145-a536ae9935e0','ports',4,'2026-12-29 18:17:03','2026-12-29 18:17:36'),
(15,'7d7d3d31-9d8f-4aec-99ca-4b2883e560d9','security_group_rules',0,'2026-12-29 18:14:36','2026-12-29 18:14:36'),
(155,'7da380d4-2a88-46fb-99d8-5752c42dff32','ports',3,'2026-12-29 18:17:07','2026-12-29 18:17:08'),
(175,'7e9d309a-84aa-4d6c-82d0-a1165bf2e40e','floatingips',2,'2026-12-29 18:17:24','2026-12-29 18:17:25'),
(114,'80757799-7cf6-45ec-9ec8-c097724b8ccd','ports',2,'2026-12-29 18:15:41','2026-12-29 18:15:44'),
(114,'80757799-7cf6-45ec-9ec8-c097724b8ccd','router_ports',2,'2026-12-29 18:15:41','2026-12-29 18:15:45'),
(40,'822b8f81-2738-4d7d-ae75-d1005f2fe48d','ports',3,'2026-12-29 18:14:54','2026-12-29 18:14:59'),
(52,'85e58d02-cf8f-4b64-b0f0-5a46f4d1e9e9','ports',2,'2026-12-29 18:15:01','2026-12-29 18:15:02'),
(84,'8853f3b3-6ab5-4e63-b003-e3731d02b570','security_group_rules',0,'2026-12-29 18:15:21','2026-12-29 18:15:21'),
(107,'8a220c16-f5ea-4201-808e-6efc480ca736','security_group_rules',0,'2026-12-29 18:15:26','2026-12-29 18:15:26'),
(91,'8a30751f-732b-4c90-bb22-ab49edf6650c','security_group_rules',0,'2026-12-29 18:15:23','2026-12-29 18:15:23'),
(138,'8a8271b4-5002-45c9-81ac-d3a80a6ec8c9','ports',3,'2026-12-29 18:16:47','2026-12-29 18:16:48'),
(66,'8c200baf-65aa-4761-9306-1090759c4787','networks',1,'2026-12-29 18:15:10','2026-12-29 18:15:11'),
(161,'8f6ada77-e015-425b-9e63-1aecad02e9c4','ports',1,'2026-12-29 18:17:13','2026-12-29 18:17:13'),
(94,'91781ef2-d7b1-48c7-bcc6-b0ed702a0ba8','security_group_rules',0,'2026-12-29 18:15:23','2026-12-29 18:15:23'),
(95,'93808018-be7f-48fa-8c1f-4a027daf39b3','security_group_rules',0,'2026-12-29 18:15:23','2026-12-29 18:15:24'),
(100,'94c37d08-891a-444e-991e-e051b77980ab','security_groups',1,'2026-12-29 18:15:25','2026-12-29 18:15:25'),
(49,'9611de36-9626-4037-9b31-7cf6955adf09','security_group_rules',0,'2026-12-29 18:14:59','2026-12-29 18:15:00'),
(168,'96cc74ea-0f51-4097-9136-a6c7862ba5fa','ports',1,'2026-12-29 18:17:18','2026-12-29 18:17:18'),
(74,'9720f5a2-0429-45ab-8d9b-fc344f6c9984','networks',1,'2026-12-29 18:15:17','2026-12-29 18:15:17'),
(98,'9770c334-5098-4a11-bf35-f21a32ba1a02','security_group_rules',0,'2026-12-29 18:15:24','2026-12-29 18:15:24'),
(166,'99df18c9-cfb9-4b1f-89e2-425d1eb5523b','ports',3,'2026-12-29 18:17:16','2026-12-29 18:17:40'),
(47,'9bb0e2bc-eb3a-4899-a784-2f5154efbbc4','security_group_rules',0,'2026-12-29 18:15:00','2026-12-29 18:15:00'),
(109,'9cd58014-7acc-4a7a-8aef-930d1c88986f','security_group_rules',0,'2026-12-29 18:15:27','2026-12-29 18:15:27'),
(80,'9dab3999-016a-4608-a471-894e1d58de30','ports',1,'2026-12-29 18:15:20','2026-12-29 18:15:20'),
(87,'a1751038-7c3a-421c-9cd2-250e35e77fc9','security_group_rules',0,'2026-12-29 18:15:22','2026-12-29 18:15:22'),
(83,'a18234ce-df33-4ecc-b2f9-eddaef3fc05c','security_groups',1,'2026-12-29 18:15:21','2026-12-29 18:15:21'),
(146,'a1992bc3-327f-4d1d-b963-fd74337eee1f','ports',3,'2026-12-29 18:16:58','2026-12-29 18:16:58'),
(90,'a215c85c-fcd9-45e0-8846-229ff1eb569c','security_group_rules',0,'2026-12-29 18:15:23','2026-12-29 18:15:23'),
(164,'a2be6e90-c1c4-407d-b70c-efd28583548b','ports',4,'2026-12-29 18:17:15','2026-12-29 18:17:38'),
(61,'a31837d3-2042-48ce-aef9-90cdc8bb9b16','security_groups',1,'2026-12-29 18:15:09','2026-12-29 18:15:09'),
(140,'a5f2f6be-f10b-4a92-b24d-c61c31b9f065','ports',3,'2026-12-29 18:16:50','2026-12-29 18:16:51'),
(113,'a71b0476-9e2c-4c06-9c6b-7ef5b6152bbc','ports',2,'2026-12-29 18:15:33','2026-12-29 18:15:40'),
(113,'a71b0476-9e2c-4c06-9c6b-7ef5b6152bbc','router_ports',2,'2026-12-29 18:15:34','2026-12-29 18:15:40'),
(36,'a73c7102-d32f-4da3-a014-7831857e9879','subnets',0,'2026-12-29 18:14:51','2026-12-29 18:14:53'),
(157,'a808a578-ffcb-4a19-86a2-ac9ec5b45cf1','ports',3,'2026-12-29 18:17:09','2026-12-29 18:17:10'),
(16,'a9f4d680-035f-43c2-833e-8d7d0005b8c5','security_group_rules',0,'2026-12-29 18:14:36','2026-12-29 18:14:36'),
(134,'aa6cddb7-f086-4790-82bd-51dfa0d3fe10','ports',3,'2026-12-29 18:16:42','2026-12-29 18:16:43'),
(126,'aaaa9d75-47ac-40bc-8e13-1cff129420c6','ports',2,'2026-12-29 18:16:22','2026-12-29 18:16:25'),
(126,'aaaa9d75-47ac-40bc-8e13-1cff129420c6','router_ports',2,'2026-12-29 18:16:22','2026-12-29 18:16:25'),
(165,'b2d8666e-8460-4ce9-bdad-4cd37a52049e','ports',3,'2026-12-29 18:17:15','2026-12-29 18:17:39'),
(145,'b36de8e4-fc5d-4c4a-843c-b51b7a64ed99','ports',3,'2026-12-29 18:16:56','2026-12-29 18:16:57'),
(19,'b5f77732-4ae8-421b-b59c-769587e17b83','networks',1,'2026-12-29 18:14:37','2026-12-29 18:14:37'),
(177,'b6cbfdea-6dd5-4fda-bbb9-2d6c4b6bb093','floatingips',1,'2026-12-29 18:17:26','2026-12-29 18:17:26'),
(68,'bb55f01e-fc96-4e05-baf6-ac77578470f2','ports',2,'2026-12-29 18:15:11','2026-12-29 18:15:14'),
(30,'bb66aa2d-ce91-498a-a5fb-c33fcc05fd38','ports',2,'2026-12-29 18:14:45','2026-12-29 18:14:47'),
(151,'bccf8a9c-65a5-4bb7-983f-632644708325','ports',3,'2026-12-29 18:17:02','2026-12-29 18:17:03'),
(82,'be08f7e2-7cb9-4244-a396-87a3883e8aef','address_groups',0,'2026-12-29 18:15:21','2026-12-29 18:15:21'),
(24,'bfa8d24c-495c-4287-8834-bea047b68057','networks',1,'2026-12-29 18:14:42','2026-12-29 18:14:43'),
(118,'bfdc55bc-68a9-49cc-8d68-bc168a662b62','ports',5,'2026-12-29 18:15:55','2026-12-29 18:15:59'),
(118,'bfdc55bc-68a9-49cc-8d68-bc168a662b62','router_ports',1,'2026-12-29 18:15:55','2026-12-29 18:15:57'),
(77,'c13542d6-bf9d-4e15-a51a-a09e02fb436f','subnets',0,'2026-12-29 18:15:18','2026-12-29 18:15:19'),
(192,'c3e94c36-a69c-4bff-a459-b5aace6e7255','security_group_rules',0,'2026-12-29 18:17:41','2026-12-29 18:17:41'),
(190,'c40f17c9-b55a-4569-8c80-ff8a84be9ae0','security_group_rules',0,'2026-12-29 18:17:41','2026-12-29 18:17:41'),
(186,'c4a4f368-bb4d-4fa8-aaf0-d0c9dabb450d','ports',1,'2026-12-29 18:17:33','2026-12-29 18:17:33'),
(120,'c569e1fd-6d9a-41de-876f-5682ce9f1809','ports',2,'2026-12-29 18:16:03','2026-12-29 18:16:06'),
(120,'c569e1fd-6d9a-41de-876f-5682ce9f1809','router_ports',2,'2026-12-29 18:16:03','2026-12-29 18:16:06'),
(32,'d1be7839-46bf-4d83-9669-82cd584c4cb8','networks',1,'2026-12-29 18:14:48','2026-12-29 18:14:48'),
(96,'d6a07f81-3919-4e4c-be4b-35c539473789','security_group_rules',0,'2026-12-29 18:15:24','2026-12-29 18:15:24'),
(108,'d809344f-5371-42d2-b770-f4c036d7b29b','security_group_rules',0,'2026-12-29 18:15:26','2026-12-29 18:15:26'),
(18,'d8f72bc0-268a-4d98-ae72-52b4ef7e42a0','security_group_rules',0,'2026-12-29 18:14:36','2026-12-29 18:14:36'),
(135,'d91a914a-0d64-4cd9-a92c-9e42674599fa','ports',4,'2026-12-29 18:16:44','2026-12-29 18:17:35'),
(173,'da3d3196-c565-4496-b380-d0a1b56ce0b0','floatingips',1,'2026-12-29 18:17:22','2026-12-29 18:17:23'),
(72,'dbb60da9-c6b5-4271-bc01-c217be286c6f','ports',2,'2026-12-29 18:15:15','2026-12-29 18:15:16'),
(116,'dcbe22c2-a21f-4ca0-8c81-d29aeb04c8d9','ports',2,'2026-12-29 18:15:51','2026-12-29 18:15:54'),
(116,'dcbe22c2-a21f-4ca0-8c81-d29aeb04c8d9','router_ports',2,'2026-12-29 18:15:51','2026-12-29 18:15:55'),
(111,'defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','routers',7,'2026-12-29 18:15:27','2026-12-29 18:16:30'),
(62,'e0ae2238-a3da-4283-812b-35c60ae546fc','security_group_rules',0,'2026-12-29 18:15:09','2026-12-29 18:15:09'),
(104,'e1506723-a2b2-425d-9bf8-c21eeb90ea94','security_group_rules',0,'2026-12-29 18:15:26','2026-12-29 18:15:26'),
(102,'e174abb6-64f6-44bf-916a-8647b54877ff','security_group_rules',0,'2026-12-29 18:15:25','2026-12-29 18:15:25'),
(129,'e1f96078-3556-460d-893f-99b213752acb','ports',5,'2026-12-29 18:16:32','2026-12-29 18:16:35'),
(124,'e2ea5152-da00-431f-acc7-0879123b4a00','ports',2,'2026-12-29 18:16:18','2026-12-29 18:16:21'),
(124,'e2ea5152-da00-431f-acc7-0879123b4a00','router_ports',2,'2026-12-29 18:16:18','2026-12-29 18:16:21'),
(22,'e5a942a6-a1f2-402f-8a41-7f6630435367','subnets',0,'2026-12-29 18:14:40','2026-12-29 18:14:40'),
(23,'e5e2b0be-1fe8-4cfe-aabd-dbc36556ec50','subnets',0,'2026-12-29 18:14:41','2026-12-29 18:14:41'),
(159,'e6b971de-99a6-409c-a150-099d29a674f0','ports',1,'2026-12-29 18:17:11','2026-12-29 18:17:12'),
(50,'e717e3d3-0780-41b3-9daa-27211da11be4','networks',1,'2026-12-29 18:15:00','2026-12-29 18:15:00'),
(143,'ea50ea88-2599-474d-9d91-798c4caa3a8f','ports',3,'2026-12-29 18:16:54','2026-12-29 18:16:55'),
(131,'eb28dc55-6d97-4586-8a0f-6cf19effe0f2','routers',1,'2026-12-29 18:16:37','2026-12-29 18:16:37'),
(142,'eb2df5da-196c-4367-9993-d1b2e24204b9','ports',3,'2026-12-29 18:16:53','2026-12-29 18:16:53'),
(43,'ef5c6408-e1bd-4451-ac6c-601c013ff8b2','subnets',0,'2026-12-29 18:14:55','2026-12-29 18:14:56'),
(112,'f1a2077e-880e-4217-bc62-cf8a1a9eb5db','ports',5,'2026-12-29 18:15:29','2026-12-29 18:15:38'),
(112,'f1a2077e-880e-4217-bc62-cf8a1a9eb5db','router_ports',1,'2026-12-29 18:15:29','2026-12-29 18:15:31'),
(162,'f24367db-f3b0-4449-99e3-b5a9dec39dba','ports',1,'2026-12-29 18:17:13','2026-12-29 18:17:14'),
(163,'f7f04c77-5436-4e41-9819-52179c20ef15','ports',1,'2026-12-29 18:17:14','2026-12-29 18:17:14'),
(78,'f84c0880-5f48-4036-9a85-aff8c930e323','networks',1,'2026-12-29 18:15:19','2026-12-29 18:15:19'),
(76,'f8919414-2cea-4c20-a692-7e0f207c3db5','ports',2,'2026-12-29 18:15:17','2026-12-29 18:15:19'),
(85,'f8d2a5b0-0f3b-408c-bd7a-da2a21aaa868','security_group_rules',0,'2026-12-29 18:15:21','2026-12-29 18:15:21'),
(106,'f93f7e06-050f-4e35-86ad-2234723b3af8','security_groups',1,'2026-12-29 18:15:26','2026-12-29 18:15:26'),
(189,'f94a0f34-fcab-44e9-afcb-5e92049b48c3','security_group_rules',0,'2026-12-29 18:17:41','2026-12-29 18:17:41'),
(97,'f99b32ed-2b88-40d1-85b6-d69ee82c5fbe','security_group_rules',0,'2026-12-29 18:15:24','2026-12-29 18:15:24'),
(89,'fb0ab2bf-8556-4030-8bae-dc9737cf375e','security_group_rules',0,'2026-12-29 18:15:22','2026-12-29 18:15:22'),
(53,'fb6fb628-5d91-4b73-b859-cae17db0e6d4','subnets',0,'2026-12-29 18:15:01','2026-12-29 18:15:02'),
(44,'fb854140-3a53-444e-b1fd-8e416521738f','subnets',0,'2026-12-29 18:14:56','2026-12-29 18:14:59'),
(27,'fbe7f598-7590-4f9c-a4b9-7348a6a7ab20','subnets',0,'2026-12-29 18:14:44','2026-12-29 18:14:44'),
(73,'fc2e8520-362c-4de7-9b78-defc20ae107b','subnets',0,'2026-12-29 18:15:15','2026-12-29 18:15:16'),
(115,'fc3d8461-7c20-4020-934e-978241a254f8','ports',2,'2026-12-29 18:15:45','2026-12-29 18:15:50'),
(115,'fc3d8461-7c20-4020-934e-978241a254f8','router_ports',2,'2026-12-29 18:15:46','2026-12-29 18:15:51'),
(127,'fe1e53d4-68ae-4a1e-90f5-f16d832a0b71','ports',3,'2026-12-29 18:16:25','2026-12-29 18:16:28'),
(127,'fe1e53d4-68ae-4a1e-90f5-f16d832a0b71','router_ports',3,'2026-12-29 18:16:26','2026-12-29 18:16:29'),
(99,'fe49812b-19bd-4a95-a1e2-1892f609438f','security_group_rules',0,'2026-12-29 18:15:25','2026-12-29 18:15:25');
CREATE TABLE `portdataplanestatuses` (
  `port_id` varchar(36) NOT NULL,
  `data_plane_status` varchar(16) DEFAULT NULL,
  PRIMARY KEY (`port_id`),
  CONSTRAINT `portdataplanestatuses_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `portdeviceprofiles` (
  `port_id` varchar(36) NOT NULL,
  `device_profile` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`port_id`),
  CONSTRAINT `portdeviceprofiles_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `portdnses` (
  `port_id` varchar(36) NOT NULL,
  `current_dns_name` varchar(255) NOT NULL,
  `current_dns_domain` varchar(255) NOT NULL,
  `previous_dns_name` varchar(255) NOT NULL,
  `previous_dns_domain` varchar(255) NOT NULL,
  `dns_name` varchar(255) NOT NULL,
  `dns_domain` varchar(255) NOT NULL DEFAULT '',
  PRIMARY KEY (`port_id`),
  CONSTRAINT `portdnses_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `portdnses` VALUES
('0043dd4a-d343-4ad0-ab3d-aec009c52344','','','','','web0',''),
('0295eb33-788b-457e-ae9a-61297de3fce4','','','','','db0',''),
('22934694-483c-4a93-8f88-568250ebc1b9','','','','','db2',''),
('50843fa4-6aa9-4ef7-a9f1-b3d82a719ba3','','','','','web4',''),
('5f2431ee-c7d0-49c4-8220-30ac6464941f','','','','','web3',''),
('8a8271b4-5002-45c9-81ac-d3a80a6ec8c9','','','','','web5',''),
('a5f2f6be-f10b-4a92-b24d-c61c31b9f065','','','','','db1',''),
('aa6cddb7-f086-4790-82bd-51dfa0d3fe10','','','','','web1',''),
('d91a914a-0d64-4cd9-a92c-9e42674599fa','','','','','web2',''),
('eb2df5da-196c-4367-9993-d1b2e24204b9','','','','','db3','');
CREATE TABLE `portforwardings` (
  `id` varchar(36) NOT NULL,
  `floatingip_id` varchar(36) NOT NULL,
  `internal_neutron_port_id` varchar(36) NOT NULL,
  `protocol` varchar(40) NOT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  `internal_ip_address` varchar(64) NOT NULL,
  `internal_port_start` int(11) NOT NULL,
  `internal_port_end` int(11) NOT NULL,
  `external_port_start` int(11) NOT NULL,
  `external_port_end` int(11) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_portforwardings0standard_attr_id` (`standard_attr_id`),
  UNIQUE KEY `uniq_port_forwardings0floatingip_id0protocol0external_ports` (`floatingip_id`,`protocol`,`external_port_start`,`external_port_end`),
  UNIQUE KEY `uniq_port_forwardings0ptcl0in_prt_id0in_ip_addr0in_prts` (`protocol`,`internal_neutron_port_id`,`internal_ip_address`,`internal_port_start`,`internal_port_end`),
  KEY `portforwardings_ibfk_2` (`internal_neutron_port_id`),
  CONSTRAINT `portforwardings_ibfk_1` FOREIGN KEY (`floatingip_id`) REFERENCES `floatingips` (`id`) ON DELETE CASCADE,
  CONSTRAINT `portforwardings_ibfk_2` FOREIGN KEY (`internal_neutron_port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE,
  CONSTRAINT `portforwardings_ibfk_3` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `portforwardings` VALUES
('3829261b-2f4f-463e-a884-c7c2613bdb00','02f83ee9-955c-4ce1-811c-9aa4ce7155fe','50843fa4-6aa9-4ef7-a9f1-b3d82a719ba3','udp',184,'10.1.0.190',53,53,5353,5353),
('a72ffd24-da66-4f08-89b2-3535ee1ea866','02f83ee9-955c-4ce1-811c-9aa4ce7155fe','0295eb33-788b-457e-ae9a-61297de3fce4','tcp',182,'10.2.0.185',22,22,2222,2222),
('fa5f5db5-7201-4527-b6dc-1123190b47e1','02f83ee9-955c-4ce1-811c-9aa4ce7155fe','a5f2f6be-f10b-4a92-b24d-c61c31b9f065','tcp',183,'10.2.0.152',9000,9002,8000,8002);
CREATE TABLE `porthardwareoffloadtype` (
  `port_id` varchar(36) NOT NULL,
  `hardware_offload_type` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`port_id`),
  KEY `ix_porthardwareoffloadtype_port_id` (`port_id`),
  CONSTRAINT `porthardwareoffloadtype_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `porthints` (
  `port_id` varchar(36) NOT NULL,
  `hints` varchar(4095) NOT NULL,
  PRIMARY KEY (`port_id`),
  CONSTRAINT `porthints_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `portnumaaffinitypolicies` (
  `port_id` varchar(36) NOT NULL,
  `numa_affinity_policy` enum('required','preferred','legacy','socket') DEFAULT NULL,
  PRIMARY KEY (`port_id`),
  CONSTRAINT `portnumaaffinitypolicies_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `portpvlan` (
  `port_id` varchar(36) NOT NULL,
  `pvlan_type` enum('isolated','promiscuous','community') NOT NULL,
  `pvlan_community` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`port_id`),
  CONSTRAINT `portpvlan_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `ports` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `network_id` varchar(36) NOT NULL,
  `mac_address` varchar(32) NOT NULL,
  `admin_state_up` tinyint(1) NOT NULL,
  `status` varchar(16) NOT NULL,
  `device_id` varchar(255) NOT NULL,
  `device_owner` varchar(255) NOT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  `ip_allocation` varchar(16) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_ports0network_id0mac_address` (`network_id`,`mac_address`),
  UNIQUE KEY `uniq_ports0standard_attr_id` (`standard_attr_id`),
  UNIQUE KEY `uniq_ports0id0network_id` (`id`,`network_id`),
  KEY `ix_ports_network_id_device_owner` (`network_id`,`device_owner`),
  KEY `ix_ports_device_id` (`device_id`),
  KEY `ix_ports_project_id` (`project_id`),
  KEY `ix_ports_network_id` (`network_id`),
  CONSTRAINT `ports_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`),
  CONSTRAINT `ports_ibfk_2` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `ports` VALUES
('5c6e433715ba4bdd977219d30e7a269f','0043dd4a-d343-4ad0-ab3d-aec009c52344','web0','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:6c:a7:f1',1,'ACTIVE','8e62b1b3-5421-4499-a5b0-de5a8b923123','compute:nova',133,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','004ce002-935b-4b13-be5e-9b3b6d230d77','detoured','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3f:7f:f3:1f',1,'DOWN','d1e26666-2ebd-42ed-884c-86a4f060d1f2','compute:nova',185,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','0295eb33-788b-457e-ae9a-61297de3fce4','db0','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3f:e3:c3:ed',1,'DOWN','2611be4b-ede4-4519-9aae-abfa955b2bd5','compute:nova',139,'immediate'),
('d95bafc8f2a4427b9cf4bb99f4bea973','0ca90419-6813-40da-b19d-f79150a5b482','','b5f77732-4ae8-421b-b59c-769587e17b83','fa:16:3e:06:73:da',1,'DOWN','ovnmeta-b5f77732-4ae8-421b-b59c-769587e17b83','network:distributed',21,'none'),
('5c6e433715ba4bdd977219d30e7a269f','0d61ba12-af0a-4f86-a12c-1f670b1adf08','top-of-rack','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3f:8e:e6:7d',1,'DOWN','','',187,'immediate'),
('','13994e8b-47c2-474e-98aa-9a196d3a5162','','b5f77732-4ae8-421b-b59c-769587e17b83','fa:16:3e:20:62:93',1,'N/A','5bd9c02b-9a42-4541-ab37-e8154356fea6','network:floatingip',178,'immediate'),
('d95bafc8f2a4427b9cf4bb99f4bea973','1ba5f224-7c80-4fe8-8371-5d5d58a7009d','','d1be7839-46bf-4d83-9669-82cd584c4cb8','fa:16:3e:d3:ff:c1',1,'ACTIVE','179cc891-de54-4f5b-96e8-b8faa901913f','network:router_interface',123,'immediate'),
('cf1822ffbc684778ab491044d5e34124','1d7e92ad-80fe-41ea-83a4-94c874ce59a6','lodger','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3f:78:e5:2a',1,'DOWN','c991b0be-9638-4b66-b552-1b3c8e17acfb','compute:nova',150,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','218957db-bfad-49e6-a391-712a82fab328','sealed','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:d8:e3:89',1,'DOWN','98f2245c-5222-4e9a-9cc1-ded3adfb8852','compute:nova',147,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','22934694-483c-4a93-8f88-568250ebc1b9','db2','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3f:12:64:ac',1,'DOWN','686962fe-b3d6-45b2-894d-32de5f638348','compute:nova',141,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','2495311d-fb40-4d68-9e0a-8c784c6beb7b','paused','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:54:37:d3',0,'DOWN','b96a0ad6-c0ac-4dba-a97e-13e497f62707','compute:nova',148,'immediate'),
('cf1822ffbc684778ab491044d5e34124','28228b66-b86d-4c5b-b1cd-130c0071278a','','8c200baf-65aa-4761-9306-1090759c4787','fa:16:3e:73:55:9c',1,'ACTIVE','23ee2580-3ec9-4e7d-81b3-4a24bf78c687','network:router_interface',119,'immediate'),
('cf1822ffbc684778ab491044d5e34124','290c7e92-9475-4d95-a5d0-ecaf5fa2e79d','rig0','9720f5a2-0429-45ab-8d9b-fc344f6c9984','fa:16:3f:45:fd:33',1,'DOWN','c50a2e77-211a-4c82-a093-be18503e583f','compute:nova',156,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','2a4ba450-1d2a-4d30-adb7-6578722d8652','netboot','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:ee:06:91',1,'DOWN','0bfbdde6-b25d-4433-b97c-f2c5771d0767','compute:nova',144,'immediate'),
('d95bafc8f2a4427b9cf4bb99f4bea973','2bd4c5a7-96d7-4329-bb8c-09ef8643576e','rack0','2263702f-7c02-43bf-8b65-85206c762ae3','fa:16:3f:5d:1a:97',1,'DOWN','4c96317e-8f9b-4b88-853c-e2aa2fb9435d','compute:nova',158,'immediate'),
('','2e14542a-58b8-4a03-bf55-d594eaad14a6','','b5f77732-4ae8-421b-b59c-769587e17b83','fa:16:3e:b8:ec:fc',1,'ACTIVE','179cc891-de54-4f5b-96e8-b8faa901913f','network:router_gateway',122,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','3366d8f0-9c94-4e4b-94e5-f89e1fa6709c','','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3e:af:d2:9c',1,'DOWN','ovnmeta-3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','network:distributed',57,'none'),
('cf1822ffbc684778ab491044d5e34124','45e40cd8-9d1e-4c86-841a-14d8f217f66e','bench2','8c200baf-65aa-4761-9306-1090759c4787','fa:16:3f:5a:7b:0a',1,'DOWN','a3133bf6-3674-4db5-bd92-ddc3e7ebc8a5','compute:nova',153,'immediate'),
('d95bafc8f2a4427b9cf4bb99f4bea973','4e3a24d5-c685-4666-bb31-6a97460a08a9','','d1be7839-46bf-4d83-9669-82cd584c4cb8','fa:16:3e:7c:e1:d4',1,'DOWN','ovnmeta-d1be7839-46bf-4d83-9669-82cd584c4cb8','network:distributed',34,'none'),
('5c6e433715ba4bdd977219d30e7a269f','5073a265-2225-4413-b970-06e1ad318384','no-address','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:5a:d8:f2',1,'DOWN','','',149,'none'),
('5c6e433715ba4bdd977219d30e7a269f','50843fa4-6aa9-4ef7-a9f1-b3d82a719ba3','web4','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:c9:7d:00',1,'DOWN','75832076-a0c4-47c0-a8f3-62708016a44b','compute:nova',137,'immediate'),
('d95bafc8f2a4427b9cf4bb99f4bea973','509353b2-afa9-463f-a9c9-f36690c8035a','','bfa8d24c-495c-4287-8834-bea047b68057','fa:16:3e:be:32:30',1,'DOWN','ovnmeta-bfa8d24c-495c-4287-8834-bea047b68057','network:distributed',26,'none'),
('','559950f3-aec5-4ac1-95cb-5b2de962ac3a','','b5f77732-4ae8-421b-b59c-769587e17b83','fa:16:3e:bd:a7:d8',1,'N/A','da3d3196-c565-4496-b380-d0a1b56ce0b0','network:floatingip',172,'immediate'),
('','592d44b4-f89b-4776-94a7-7624d6f48a57','','bfa8d24c-495c-4287-8834-bea047b68057','fa:16:3e:02:36:ab',1,'N/A','b6cbfdea-6dd5-4fda-bbb9-2d6c4b6bb093','network:floatingip',176,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','5f2431ee-c7d0-49c4-8220-30ac6464941f','web3','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:dc:80:bb',1,'DOWN','00f550ef-a90f-4f56-8f5b-7bfcafc765df','compute:nova',136,'immediate'),
('cf1822ffbc684778ab491044d5e34124','6fd2591b-f7b1-47b3-9726-eb8361d5f79f','bench3','8c200baf-65aa-4761-9306-1090759c4787','fa:16:3f:a6:79:22',1,'DOWN','6b5ec63d-0c7a-40a0-8bab-a5731aa207ee','compute:nova',154,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','701b7df4-f201-4b39-aded-b3611f990e99','vip','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:80:cf:86',1,'DOWN','','',132,'immediate'),
('','718f83cc-a01e-4475-8fe3-58b795bba67b','','bfa8d24c-495c-4287-8834-bea047b68057','fa:16:3e:02:c8:c3',1,'ACTIVE','7aa5c414-db58-4365-8954-c9242abe5c7c','network:router_gateway',130,'immediate'),
('d95bafc8f2a4427b9cf4bb99f4bea973','7478ed5a-7451-463f-9576-5b1370035952','deferred','2263702f-7c02-43bf-8b65-85206c762ae3','fa:16:3f:d4:4f:c1',1,'DOWN','','',160,'deferred'),
('cf1822ffbc684778ab491044d5e34124','7b814e1e-2004-47a4-9145-a536ae9935e0','bench1','8c200baf-65aa-4761-9306-1090759c4787','fa:16:3f:0c:37:20',1,'ACTIVE','25e8dff0-9e6d-4f40-879f-901dcbf53beb','compute:nova',152,'immediate'),
('cf1822ffbc684778ab491044d5e34124','7da380d4-2a88-46fb-99d8-5752c42dff32','twin0','5adec6e1-2ab9-47e3-8700-5b990d462424','fa:16:3f:58:e0:a0',1,'DOWN','76167826-d17c-4226-8b8a-440c66ac998f','compute:nova',155,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','80757799-7cf6-45ec-9ec8-c097724b8ccd','','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3e:f2:79:2b',1,'ACTIVE','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','network:router_interface',114,'immediate'),
('d95bafc8f2a4427b9cf4bb99f4bea973','822b8f81-2738-4d7d-ae75-d1005f2fe48d','','2263702f-7c02-43bf-8b65-85206c762ae3','fa:16:3e:7c:f6:52',1,'DOWN','ovnmeta-2263702f-7c02-43bf-8b65-85206c762ae3','network:distributed',40,'none'),
('5c6e433715ba4bdd977219d30e7a269f','85e58d02-cf8f-4b64-b0f0-5a46f4d1e9e9','','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3e:5d:f6:a6',1,'DOWN','ovnmeta-e717e3d3-0780-41b3-9daa-27211da11be4','network:distributed',52,'none'),
('5c6e433715ba4bdd977219d30e7a269f','8a8271b4-5002-45c9-81ac-d3a80a6ec8c9','web5','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:be:7e:af',1,'DOWN','84c29c25-54fd-4c86-8f0d-f6f1f5944ecb','compute:nova',138,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','8f6ada77-e015-425b-9e63-1aecad02e9c4','spare0','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:ba:7f:b3',1,'DOWN','','',161,'immediate'),
('','957c8089-6d09-4907-b073-85c0b44ef1a3','','b5f77732-4ae8-421b-b59c-769587e17b83','fa:16:3e:ea:6d:2b',1,'N/A','7e9d309a-84aa-4d6c-82d0-a1165bf2e40e','network:floatingip',174,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','96cc74ea-0f51-4097-9136-a6c7862ba5fa','empty-carrier','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:ec:3d:7f',1,'DOWN','','',168,'immediate'),
('cf1822ffbc684778ab491044d5e34124','99df18c9-cfb9-4b1f-89e2-425d1eb5523b','sub-back/4','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3f:cc:ba:e8',1,'ACTIVE','','trunk:subport',166,'immediate'),
('cf1822ffbc684778ab491044d5e34124','9dab3999-016a-4608-a471-894e1d58de30','','f84c0880-5f48-4036-9a85-aff8c930e323','fa:16:3e:93:f5:6b',1,'DOWN','ovnmeta-f84c0880-5f48-4036-9a85-aff8c930e323','network:distributed',80,'none'),
('5c6e433715ba4bdd977219d30e7a269f','a1992bc3-327f-4d1d-b963-fd74337eee1f','open','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:c2:91:50',1,'DOWN','5288c2e8-64bf-4b18-99f6-d71ebd6c61d9','compute:nova',146,'immediate'),
('cf1822ffbc684778ab491044d5e34124','a2be6e90-c1c4-407d-b70c-efd28583548b','carrier','8c200baf-65aa-4761-9306-1090759c4787','fa:16:3f:e4:3b:d4',1,'ACTIVE','560a0610-3d45-4639-884a-cbc60a2fe360','compute:nova',164,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','a5f2f6be-f10b-4a92-b24d-c61c31b9f065','db1','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3f:89:56:d9',1,'DOWN','67aeda30-aec3-40a3-b21f-76fe87ad5ba5','compute:nova',140,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','a71b0476-9e2c-4c06-9c6b-7ef5b6152bbc','','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3e:4e:81:db',1,'ACTIVE','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','network:router_interface',113,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','a808a578-ffcb-4a19-86a2-ac9ec5b45cf1','campus0','d1be7839-46bf-4d83-9669-82cd584c4cb8','fa:16:3f:b8:29:78',1,'DOWN','9a0973ce-69b6-4b4d-a76c-308306169f89','compute:nova',157,'immediate'),
('','aa3a02c3-2516-4d36-a4c5-2236fc6089c8','','b5f77732-4ae8-421b-b59c-769587e17b83','fa:16:3e:49:52:f5',1,'N/A','6212aa23-f782-4cf8-824f-b9dd2c43370c','network:floatingip',170,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','aa6cddb7-f086-4790-82bd-51dfa0d3fe10','web1','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:12:4b:c8',1,'DOWN','3e2b7b35-38ad-455f-9415-bd0e3c3463ea','compute:nova',134,'immediate'),
('cf1822ffbc684778ab491044d5e34124','aaaa9d75-47ac-40bc-8e13-1cff129420c6','','5adec6e1-2ab9-47e3-8700-5b990d462424','fa:16:3e:70:80:c1',1,'ACTIVE','76afeac5-1487-49f8-8e7e-ce8d215d6171','network:router_interface',126,'immediate'),
('cf1822ffbc684778ab491044d5e34124','b2d8666e-8460-4ce9-bdad-4cd37a52049e','sub-twin/4','5adec6e1-2ab9-47e3-8700-5b990d462424','fa:16:3f:52:86:cb',1,'ACTIVE','','trunk:subport',165,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','b36de8e4-fc5d-4c4a-843c-b51b7a64ed99','premium','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:a3:0d:dc',1,'DOWN','fa37be66-2c4d-43b3-a9bd-04b2b29a9aec','compute:nova',145,'immediate'),
('cf1822ffbc684778ab491044d5e34124','bb55f01e-fc96-4e05-baf6-ac77578470f2','','8c200baf-65aa-4761-9306-1090759c4787','fa:16:3e:ef:c0:11',1,'DOWN','ovnmeta-8c200baf-65aa-4761-9306-1090759c4787','network:distributed',68,'none'),
('d95bafc8f2a4427b9cf4bb99f4bea973','bb66aa2d-ce91-498a-a5fb-c33fcc05fd38','','134abeab-397d-4088-8e5f-66afe0f63345','fa:16:3e:e9:dc:ea',1,'DOWN','ovnmeta-134abeab-397d-4088-8e5f-66afe0f63345','network:distributed',30,'none'),
('cf1822ffbc684778ab491044d5e34124','bccf8a9c-65a5-4bb7-983f-632644708325','bench0','8c200baf-65aa-4761-9306-1090759c4787','fa:16:3f:76:11:8d',1,'DOWN','21a8b8e5-bda5-4ce2-b364-b4676bcd9398','compute:nova',151,'immediate'),
('','bfdc55bc-68a9-49cc-8d68-bc168a662b62','','bfa8d24c-495c-4287-8834-bea047b68057','fa:16:3e:d7:39:f1',1,'ACTIVE','23ee2580-3ec9-4e7d-81b3-4a24bf78c687','network:router_gateway',118,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','c4a4f368-bb4d-4fa8-aaf0-d0c9dabb450d','container','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3f:fa:e3:1a',1,'DOWN','','',186,'immediate'),
('cf1822ffbc684778ab491044d5e34124','c569e1fd-6d9a-41de-876f-5682ce9f1809','','9720f5a2-0429-45ab-8d9b-fc344f6c9984','fa:16:3e:60:02:60',1,'ACTIVE','23ee2580-3ec9-4e7d-81b3-4a24bf78c687','network:router_interface',120,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','d91a914a-0d64-4cd9-a92c-9e42674599fa','web2','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:51:17:8f',1,'ACTIVE','49d12610-6f12-41e3-b548-976768d0325f','compute:nova',135,'immediate'),
('cf1822ffbc684778ab491044d5e34124','dbb60da9-c6b5-4271-bc01-c217be286c6f','','5adec6e1-2ab9-47e3-8700-5b990d462424','fa:16:3e:34:2c:e2',1,'DOWN','ovnmeta-5adec6e1-2ab9-47e3-8700-5b990d462424','network:distributed',72,'none'),
('5c6e433715ba4bdd977219d30e7a269f','dcbe22c2-a21f-4ca0-8c81-d29aeb04c8d9','','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3e:fa:06:10',1,'ACTIVE','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','network:router_interface',116,'immediate'),
('','e1f96078-3556-460d-893f-99b213752acb','','b5f77732-4ae8-421b-b59c-769587e17b83','fa:16:3e:1f:9c:27',1,'ACTIVE','7aa5c414-db58-4365-8954-c9242abe5c7c','network:router_gateway',129,'immediate'),
('d95bafc8f2a4427b9cf4bb99f4bea973','e2ea5152-da00-431f-acc7-0879123b4a00','','d1be7839-46bf-4d83-9669-82cd584c4cb8','fa:16:3e:b6:ea:3d',1,'ACTIVE','179cc891-de54-4f5b-96e8-b8faa901913f','network:router_interface',124,'immediate'),
('d95bafc8f2a4427b9cf4bb99f4bea973','e6b971de-99a6-409c-a150-099d29a674f0','disk0','134abeab-397d-4088-8e5f-66afe0f63345','fa:16:3f:e4:2a:9c',1,'DOWN','','',159,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','ea50ea88-2599-474d-9d91-798c4caa3a8f','appliance','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3f:ba:60:19',1,'DOWN','16208f2d-1745-4ef4-be86-9dc7f9143444','compute:nova',143,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','eb2df5da-196c-4367-9993-d1b2e24204b9','db3','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3f:0e:0d:40',1,'DOWN','fa3dc681-62ee-428e-af4d-ddca7e0f47d0','compute:nova',142,'immediate'),
('','ee23f9bc-1707-40e2-9f77-4bc400ca75ea','','b5f77732-4ae8-421b-b59c-769587e17b83','fa:16:3e:d0:62:c3',1,'N/A','02f83ee9-955c-4ce1-811c-9aa4ce7155fe','network:floatingip',180,'immediate'),
('','f1a2077e-880e-4217-bc62-cf8a1a9eb5db','','b5f77732-4ae8-421b-b59c-769587e17b83','fa:16:3e:c7:13:90',1,'ACTIVE','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','network:router_gateway',112,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','f24367db-f3b0-4449-99e3-b5a9dec39dba','spare1','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:b5:23:91',1,'DOWN','','',162,'immediate'),
('5c6e433715ba4bdd977219d30e7a269f','f7f04c77-5436-4e41-9819-52179c20ef15','spare2','e717e3d3-0780-41b3-9daa-27211da11be4','fa:16:3f:b9:49:2b',1,'DOWN','','',163,'immediate'),
('cf1822ffbc684778ab491044d5e34124','f8919414-2cea-4c20-a692-7e0f207c3db5','','9720f5a2-0429-45ab-8d9b-fc344f6c9984','fa:16:3e:05:22:6e',1,'DOWN','ovnmeta-9720f5a2-0429-45ab-8d9b-fc344f6c9984','network:distributed',76,'none'),
('5c6e433715ba4bdd977219d30e7a269f','fc3d8461-7c20-4020-934e-978241a254f8','','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a','fa:16:3e:1d:ac:6f',1,'ACTIVE','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','network:router_interface',115,'immediate'),
('cf1822ffbc684778ab491044d5e34124','fe1e53d4-68ae-4a1e-90f5-f16d832a0b71','inner-leg','8c200baf-65aa-4761-9306-1090759c4787','fa:16:3f:9d:c4:0f',1,'ACTIVE','76afeac5-1487-49f8-8e7e-ce8d215d6171','network:router_interface',127,'immediate');
CREATE TABLE `portsecuritybindings` (
  `port_id` varchar(36) NOT NULL,
  `port_security_enabled` tinyint(1) NOT NULL,
  PRIMARY KEY (`port_id`),
  CONSTRAINT `portsecuritybindings_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `portsecuritybindings` VALUES
('0043dd4a-d343-4ad0-ab3d-aec009c52344',1),
('004ce002-935b-4b13-be5e-9b3b6d230d77',1),
('0295eb33-788b-457e-ae9a-61297de3fce4',1),
('0ca90419-6813-40da-b19d-f79150a5b482',0),
('0d61ba12-af0a-4f86-a12c-1f670b1adf08',1),
('13994e8b-47c2-474e-98aa-9a196d3a5162',0),
('1ba5f224-7c80-4fe8-8371-5d5d58a7009d',0),
('1d7e92ad-80fe-41ea-83a4-94c874ce59a6',1),
('218957db-bfad-49e6-a391-712a82fab328',1),
('22934694-483c-4a93-8f88-568250ebc1b9',1),
('2495311d-fb40-4d68-9e0a-8c784c6beb7b',1),
('28228b66-b86d-4c5b-b1cd-130c0071278a',0),
('290c7e92-9475-4d95-a5d0-ecaf5fa2e79d',1),
('2a4ba450-1d2a-4d30-adb7-6578722d8652',1),
('2bd4c5a7-96d7-4329-bb8c-09ef8643576e',1),
('2e14542a-58b8-4a03-bf55-d594eaad14a6',0),
('3366d8f0-9c94-4e4b-94e5-f89e1fa6709c',0),
('45e40cd8-9d1e-4c86-841a-14d8f217f66e',1),
('4e3a24d5-c685-4666-bb31-6a97460a08a9',0),
('5073a265-2225-4413-b970-06e1ad318384',1),
('50843fa4-6aa9-4ef7-a9f1-b3d82a719ba3',1),
('509353b2-afa9-463f-a9c9-f36690c8035a',0),
('559950f3-aec5-4ac1-95cb-5b2de962ac3a',0),
('592d44b4-f89b-4776-94a7-7624d6f48a57',0),
('5f2431ee-c7d0-49c4-8220-30ac6464941f',1),
('6fd2591b-f7b1-47b3-9726-eb8361d5f79f',1),
('701b7df4-f201-4b39-aded-b3611f990e99',1),
('718f83cc-a01e-4475-8fe3-58b795bba67b',0),
('7478ed5a-7451-463f-9576-5b1370035952',1),
('7b814e1e-2004-47a4-9145-a536ae9935e0',1),
('7da380d4-2a88-46fb-99d8-5752c42dff32',1),
('80757799-7cf6-45ec-9ec8-c097724b8ccd',0),
('822b8f81-2738-4d7d-ae75-d1005f2fe48d',0),
('85e58d02-cf8f-4b64-b0f0-5a46f4d1e9e9',0),
('8a8271b4-5002-45c9-81ac-d3a80a6ec8c9',1),
('8f6ada77-e015-425b-9e63-1aecad02e9c4',1),
('957c8089-6d09-4907-b073-85c0b44ef1a3',0),
('96cc74ea-0f51-4097-9136-a6c7862ba5fa',1),
('99df18c9-cfb9-4b1f-89e2-425d1eb5523b',1),
('9dab3999-016a-4608-a471-894e1d58de30',0),
('a1992bc3-327f-4d1d-b963-fd74337eee1f',0),
('a2be6e90-c1c4-407d-b70c-efd28583548b',1),
('a5f2f6be-f10b-4a92-b24d-c61c31b9f065',1),
('a71b0476-9e2c-4c06-9c6b-7ef5b6152bbc',0),
('a808a578-ffcb-4a19-86a2-ac9ec5b45cf1',1),
('aa3a02c3-2516-4d36-a4c5-2236fc6089c8',0),
('aa6cddb7-f086-4790-82bd-51dfa0d3fe10',1),
('aaaa9d75-47ac-40bc-8e13-1cff129420c6',0),
('b2d8666e-8460-4ce9-bdad-4cd37a52049e',1),
('b36de8e4-fc5d-4c4a-843c-b51b7a64ed99',1),
('bb55f01e-fc96-4e05-baf6-ac77578470f2',0),
('bb66aa2d-ce91-498a-a5fb-c33fcc05fd38',0),
('bccf8a9c-65a5-4bb7-983f-632644708325',1),
('bfdc55bc-68a9-49cc-8d68-bc168a662b62',0),
('c4a4f368-bb4d-4fa8-aaf0-d0c9dabb450d',1),
('c569e1fd-6d9a-41de-876f-5682ce9f1809',0),
('d91a914a-0d64-4cd9-a92c-9e42674599fa',1),
('dbb60da9-c6b5-4271-bc01-c217be286c6f',0),
('dcbe22c2-a21f-4ca0-8c81-d29aeb04c8d9',0),
('e1f96078-3556-460d-893f-99b213752acb',0),
('e2ea5152-da00-431f-acc7-0879123b4a00',0),
('e6b971de-99a6-409c-a150-099d29a674f0',0),
('ea50ea88-2599-474d-9d91-798c4caa3a8f',1),
('eb2df5da-196c-4367-9993-d1b2e24204b9',1),
('ee23f9bc-1707-40e2-9f77-4bc400ca75ea',0),
('f1a2077e-880e-4217-bc62-cf8a1a9eb5db',0),
('f24367db-f3b0-4449-99e3-b5a9dec39dba',1),
('f7f04c77-5436-4e41-9819-52179c20ef15',1),
('f8919414-2cea-4c20-a692-7e0f207c3db5',0),
('fc3d8461-7c20-4020-934e-978241a254f8',0),
('fe1e53d4-68ae-4a1e-90f5-f16d832a0b71',1);
CREATE TABLE `porttrusted` (
  `port_id` varchar(36) NOT NULL,
  `trusted` tinyint(1) DEFAULT NULL,
  PRIMARY KEY (`port_id`),
  CONSTRAINT `porttrusted_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `portuplinkstatuspropagation` (
  `port_id` varchar(36) NOT NULL,
  `propagate_uplink_status` tinyint(1) NOT NULL DEFAULT 1,
  PRIMARY KEY (`port_id`),
  CONSTRAINT `portuplinkstatuspropagation_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `providerresourceassociations` (
  `provider_name` varchar(255) NOT NULL,
  `resource_id` varchar(36) NOT NULL,
  PRIMARY KEY (`provider_name`,`resource_id`),
  UNIQUE KEY `resource_id` (`resource_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `providerresourceassociations` VALUES
('ovn','179cc891-de54-4f5b-96e8-b8faa901913f'),
('ovn','23ee2580-3ec9-4e7d-81b3-4a24bf78c687'),
('ovn','76afeac5-1487-49f8-8e7e-ce8d215d6171'),
('ovn','7aa5c414-db58-4365-8954-c9242abe5c7c'),
('ovn','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb'),
('ovn','eb28dc55-6d97-4586-8a0f-6cf19effe0f2');
CREATE TABLE `provisioningblocks` (
  `standard_attr_id` bigint(20) NOT NULL,
  `entity` varchar(255) NOT NULL,
  PRIMARY KEY (`standard_attr_id`,`entity`),
  CONSTRAINT `provisioningblocks_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `provisioningblocks` VALUES
(21,'L2'),
(26,'L2'),
(30,'L2'),
(34,'L2'),
(40,'L2'),
(52,'L2'),
(57,'L2'),
(68,'L2'),
(72,'L2'),
(76,'L2'),
(80,'L2'),
(112,'L2'),
(118,'L2'),
(122,'L2'),
(129,'L2'),
(130,'L2'),
(132,'L2'),
(134,'L2'),
(136,'L2'),
(137,'L2'),
(138,'L2'),
(139,'L2'),
(140,'L2'),
(141,'L2'),
(142,'L2'),
(143,'L2'),
(144,'L2'),
(145,'L2'),
(146,'L2'),
(147,'L2'),
(148,'L2'),
(149,'L2'),
(150,'L2'),
(151,'L2'),
(153,'L2'),
(154,'L2'),
(155,'L2'),
(156,'L2'),
(157,'L2'),
(158,'L2'),
(159,'L2'),
(160,'L2'),
(161,'L2'),
(162,'L2'),
(163,'L2'),
(168,'L2'),
(185,'L2'),
(186,'L2'),
(187,'L2');
CREATE TABLE `qos_bandwidth_limit_rules` (
  `id` varchar(36) NOT NULL,
  `qos_policy_id` varchar(36) NOT NULL,
  `max_kbps` int(11) DEFAULT NULL,
  `max_burst_kbps` int(11) DEFAULT NULL,
  `direction` enum('egress','ingress') NOT NULL DEFAULT 'egress',
  PRIMARY KEY (`id`),
  UNIQUE KEY `qos_bandwidth_rules0qos_policy_id0direction` (`qos_policy_id`,`direction`),
  CONSTRAINT `qos_bandwidth_limit_rules_ibfk_1` FOREIGN KEY (`qos_policy_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `qos_bandwidth_limit_rules` VALUES
('3f99b280-a92f-4d37-87a5-2e2d323b7c76','59fe07a5-37e2-4dc6-a46b-cd57d44a6c98',66000,0,'ingress'),
('524290f0-1184-44cf-bb49-f9919e0d079d','59fe07a5-37e2-4dc6-a46b-cd57d44a6c98',33000,16500,'egress'),
('815b95f5-9299-46a1-81da-33cc1b310c81','584cc9b4-80fc-480f-8bae-b00f0b2fddaa',33000,0,'egress'),
('adafe79a-a79d-4fc3-85da-c63ab5308e53','4902ddcb-2ac0-4bfb-ba4d-0abf93ed7dd1',3300,0,'egress');
CREATE TABLE `qos_dscp_marking_rules` (
  `id` varchar(36) NOT NULL,
  `qos_policy_id` varchar(36) NOT NULL,
  `dscp_mark` int(11) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `qos_policy_id` (`qos_policy_id`),
  CONSTRAINT `qos_dscp_marking_rules_ibfk_1` FOREIGN KEY (`qos_policy_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `qos_dscp_marking_rules` VALUES
('81f58bee-49fa-4b24-a133-cbf9871b6665','59fe07a5-37e2-4dc6-a46b-cd57d44a6c98',26),
('ee95d25b-7670-4c73-b426-cb08bb26c7ea','38f4a132-84c2-4d60-bf7c-99c630251a85',10);
CREATE TABLE `qos_fip_policy_bindings` (
  `policy_id` varchar(36) NOT NULL,
  `fip_id` varchar(36) NOT NULL,
  UNIQUE KEY `fip_id` (`fip_id`),
  KEY `policy_id` (`policy_id`),
  CONSTRAINT `qos_fip_policy_bindings_ibfk_1` FOREIGN KEY (`policy_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE,
  CONSTRAINT `qos_fip_policy_bindings_ibfk_2` FOREIGN KEY (`fip_id`) REFERENCES `floatingips` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `qos_fip_policy_bindings` VALUES
('59fe07a5-37e2-4dc6-a46b-cd57d44a6c98','7e9d309a-84aa-4d6c-82d0-a1165bf2e40e');
CREATE TABLE `qos_minimum_bandwidth_rules` (
  `id` varchar(36) NOT NULL,
  `qos_policy_id` varchar(36) NOT NULL,
  `min_kbps` int(11) DEFAULT NULL,
  `direction` enum('egress','ingress') NOT NULL DEFAULT 'egress',
  PRIMARY KEY (`id`),
  UNIQUE KEY `qos_minimum_bandwidth_rules0qos_policy_id0direction` (`qos_policy_id`,`direction`),
  KEY `ix_qos_minimum_bandwidth_rules_qos_policy_id` (`qos_policy_id`),
  CONSTRAINT `qos_minimum_bandwidth_rules_ibfk_1` FOREIGN KEY (`qos_policy_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `qos_minimum_bandwidth_rules` VALUES
('a0d98c30-fd7a-41a7-8eef-35de3d7c7e0c','584cc9b4-80fc-480f-8bae-b00f0b2fddaa',1000,'egress');
CREATE TABLE `qos_minimum_packet_rate_rules` (
  `id` varchar(36) NOT NULL,
  `qos_policy_id` varchar(36) DEFAULT NULL,
  `min_kpps` int(11) NOT NULL,
  `direction` enum('any','ingress','egress') NOT NULL DEFAULT 'egress',
  PRIMARY KEY (`id`),
  UNIQUE KEY `qos_minimum_packet_rate_rules0qos_policy_id0direction` (`qos_policy_id`,`direction`),
  KEY `ix_qos_minimum_packet_rate_rules_qos_policy_id` (`qos_policy_id`),
  CONSTRAINT `qos_minimum_packet_rate_rules_ibfk_1` FOREIGN KEY (`qos_policy_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `qos_network_policy_bindings` (
  `policy_id` varchar(36) NOT NULL,
  `network_id` varchar(36) NOT NULL,
  UNIQUE KEY `network_id` (`network_id`),
  KEY `policy_id` (`policy_id`),
  CONSTRAINT `qos_network_policy_bindings_ibfk_1` FOREIGN KEY (`policy_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE,
  CONSTRAINT `qos_network_policy_bindings_ibfk_2` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `qos_network_policy_bindings` VALUES
('4902ddcb-2ac0-4bfb-ba4d-0abf93ed7dd1','8c200baf-65aa-4761-9306-1090759c4787');
CREATE TABLE `qos_packet_rate_limit_rules` (
  `id` varchar(36) NOT NULL,
  `qos_policy_id` varchar(36) NOT NULL,
  `max_kpps` int(11) DEFAULT NULL,
  `max_burst_kpps` int(11) DEFAULT NULL,
  `direction` enum('egress','ingress') NOT NULL DEFAULT 'egress',
  PRIMARY KEY (`id`),
  UNIQUE KEY `qos_packet_rate_limit_rules0qos_policy_id0direction` (`qos_policy_id`,`direction`),
  KEY `ix_qos_packet_rate_limit_rules_qos_policy_id` (`qos_policy_id`),
  CONSTRAINT `qos_packet_rate_limit_rules_ibfk_1` FOREIGN KEY (`qos_policy_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `qos_policies` (
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `project_id` varchar(255) DEFAULT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_qos_policies0standard_attr_id` (`standard_attr_id`),
  KEY `ix_qos_policies_project_id` (`project_id`),
  CONSTRAINT `qos_policies_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `qos_policies` VALUES
('38f4a132-84c2-4d60-bf7c-99c630251a85','marked','d95bafc8f2a4427b9cf4bb99f4bea973',12),
('4902ddcb-2ac0-4bfb-ba4d-0abf93ed7dd1','bronze','d95bafc8f2a4427b9cf4bb99f4bea973',11),
('584cc9b4-80fc-480f-8bae-b00f0b2fddaa','assured','d95bafc8f2a4427b9cf4bb99f4bea973',13),
('59fe07a5-37e2-4dc6-a46b-cd57d44a6c98','gold','d95bafc8f2a4427b9cf4bb99f4bea973',10);
CREATE TABLE `qos_policies_default` (
  `qos_policy_id` varchar(36) NOT NULL,
  `project_id` varchar(255) NOT NULL,
  PRIMARY KEY (`project_id`),
  KEY `qos_policy_id` (`qos_policy_id`),
  CONSTRAINT `qos_policies_default_ibfk_1` FOREIGN KEY (`qos_policy_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `qos_port_policy_bindings` (
  `policy_id` varchar(36) NOT NULL,
  `port_id` varchar(36) NOT NULL,
  UNIQUE KEY `port_id` (`port_id`),
  KEY `policy_id` (`policy_id`),
  CONSTRAINT `qos_port_policy_bindings_ibfk_1` FOREIGN KEY (`policy_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE,
  CONSTRAINT `qos_port_policy_bindings_ibfk_2` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `qos_port_policy_bindings` VALUES
('38f4a132-84c2-4d60-bf7c-99c630251a85','7da380d4-2a88-46fb-99d8-5752c42dff32'),
('584cc9b4-80fc-480f-8bae-b00f0b2fddaa','290c7e92-9475-4d95-a5d0-ecaf5fa2e79d'),
('59fe07a5-37e2-4dc6-a46b-cd57d44a6c98','b36de8e4-fc5d-4c4a-843c-b51b7a64ed99');
CREATE TABLE `qos_router_gw_policy_bindings` (
  `policy_id` varchar(36) NOT NULL,
  `router_id` varchar(36) NOT NULL,
  PRIMARY KEY (`policy_id`,`router_id`),
  UNIQUE KEY `router_id` (`router_id`),
  CONSTRAINT `qos_router_gw_policy_bindings_ibfk_1` FOREIGN KEY (`policy_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE,
  CONSTRAINT `qos_router_gw_policy_bindings_ibfk_2` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `qos_router_gw_policy_bindings` VALUES
('4902ddcb-2ac0-4bfb-ba4d-0abf93ed7dd1','23ee2580-3ec9-4e7d-81b3-4a24bf78c687');
CREATE TABLE `qospolicyrbacs` (
  `id` varchar(36) NOT NULL,
  `project_id` varchar(255) DEFAULT NULL,
  `target_project` varchar(255) NOT NULL,
  `action` varchar(255) NOT NULL,
  `object_id` varchar(36) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_qospolicyrbacs0target_project0object_id0action` (`target_project`,`object_id`,`action`),
  KEY `object_id` (`object_id`),
  KEY `ix_qospolicyrbacs_project_id` (`project_id`),
  KEY `ix_qospolicyrbacs_action` (`action`),
  KEY `ix_qospolicyrbacs_target_project` (`target_project`),
  CONSTRAINT `qospolicyrbacs_ibfk_1` FOREIGN KEY (`object_id`) REFERENCES `qos_policies` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `qospolicyrbacs` VALUES
('24ce21bc-4575-41e6-ae6d-50dc2d05f4d0','d95bafc8f2a4427b9cf4bb99f4bea973','5c6e433715ba4bdd977219d30e7a269f','access_as_shared','59fe07a5-37e2-4dc6-a46b-cd57d44a6c98'),
('3e89c6da-556f-42b8-b6a7-24df5a73a95b','d95bafc8f2a4427b9cf4bb99f4bea973','*','access_as_shared','4902ddcb-2ac0-4bfb-ba4d-0abf93ed7dd1'),
('8b6384e9-15ec-4d98-bfe7-8709dab74882','d95bafc8f2a4427b9cf4bb99f4bea973','*','access_as_shared','584cc9b4-80fc-480f-8bae-b00f0b2fddaa'),
('c5f91cb7-bb8b-4a4c-86dc-69a9d6a6e966','d95bafc8f2a4427b9cf4bb99f4bea973','*','access_as_shared','38f4a132-84c2-4d60-bf7c-99c630251a85');
CREATE TABLE `quotas` (
  `id` varchar(36) NOT NULL,
  `project_id` varchar(255) DEFAULT NULL,
  `resource` varchar(255) DEFAULT NULL,
  `limit` int(11) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_quotas0project_id0resource` (`project_id`,`resource`),
  KEY `ix_quotas_project_id` (`project_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `quotas` VALUES
('226714e8-fe87-49aa-ae87-777ac66972c0','5c6e433715ba4bdd977219d30e7a269f','router',7),
('4d8bb39b-b0c9-40ac-93a7-910930786e62','5c6e433715ba4bdd977219d30e7a269f','port',333),
('652cb685-b4a9-464a-be12-7b3a30b6b5a7','5c6e433715ba4bdd977219d30e7a269f','floatingip',-1),
('bdf27c8e-24c4-41ba-8ee9-68c579f5c2a2','cf1822ffbc684778ab491044d5e34124','network',25);
CREATE TABLE `quotausages` (
  `project_id` varchar(255) NOT NULL,
  `resource` varchar(255) NOT NULL,
  `dirty` tinyint(1) NOT NULL DEFAULT 0,
  `in_use` int(11) NOT NULL DEFAULT 0,
  `reserved` int(11) NOT NULL DEFAULT 0,
  PRIMARY KEY (`project_id`,`resource`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `reservations` (
  `id` varchar(36) NOT NULL,
  `project_id` varchar(255) DEFAULT NULL,
  `expiration` datetime DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `resourcedeltas` (
  `resource` varchar(255) NOT NULL,
  `reservation_id` varchar(36) NOT NULL,
  `amount` int(11) DEFAULT NULL,
  PRIMARY KEY (`resource`,`reservation_id`),
  KEY `reservation_id` (`reservation_id`),
  CONSTRAINT `resourcedeltas_ibfk_1` FOREIGN KEY (`reservation_id`) REFERENCES `reservations` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `router_extra_attributes` (
  `router_id` varchar(36) NOT NULL,
  `distributed` tinyint(1) NOT NULL DEFAULT 0,
  `service_router` tinyint(1) NOT NULL DEFAULT 0,
  `ha` tinyint(1) NOT NULL DEFAULT 0,
  `ha_vr_id` int(11) DEFAULT NULL,
  `availability_zone_hints` varchar(255) DEFAULT NULL,
  `enable_default_route_ecmp` tinyint(1) NOT NULL DEFAULT 0,
  `enable_default_route_bfd` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`router_id`),
  CONSTRAINT `router_extra_attributes_ibfk_1` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `router_extra_attributes` VALUES
('179cc891-de54-4f5b-96e8-b8faa901913f',0,0,1,0,'[]',0,0),
('23ee2580-3ec9-4e7d-81b3-4a24bf78c687',0,0,1,0,'[]',0,0),
('76afeac5-1487-49f8-8e7e-ce8d215d6171',0,0,1,0,'[]',0,0),
('7aa5c414-db58-4365-8954-c9242abe5c7c',0,0,1,0,'[]',1,0),
('defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb',0,0,1,0,'[]',0,0),
('eb28dc55-6d97-4586-8a0f-6cf19effe0f2',0,0,1,0,'[]',0,0);
CREATE TABLE `router_ndp_proxy_state` (
  `router_id` varchar(36) NOT NULL,
  `enable_ndp_proxy` tinyint(1) NOT NULL,
  PRIMARY KEY (`router_id`),
  CONSTRAINT `router_ndp_proxy_state_ibfk_1` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `routerl3agentbindings` (
  `router_id` varchar(36) NOT NULL,
  `l3_agent_id` varchar(36) NOT NULL,
  `binding_index` int(11) NOT NULL DEFAULT 1,
  PRIMARY KEY (`router_id`,`l3_agent_id`),
  UNIQUE KEY `uniq_router_l3_agent_binding0router_id0binding_index0` (`router_id`,`binding_index`),
  KEY `l3_agent_id` (`l3_agent_id`),
  CONSTRAINT `routerl3agentbindings_ibfk_1` FOREIGN KEY (`l3_agent_id`) REFERENCES `agents` (`id`) ON DELETE CASCADE,
  CONSTRAINT `routerl3agentbindings_ibfk_2` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `routerports` (
  `router_id` varchar(36) NOT NULL,
  `port_id` varchar(36) NOT NULL,
  `port_type` varchar(255) DEFAULT NULL,
  PRIMARY KEY (`router_id`,`port_id`),
  UNIQUE KEY `uniq_routerports0port_id` (`port_id`),
  CONSTRAINT `routerports_ibfk_1` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`) ON DELETE CASCADE,
  CONSTRAINT `routerports_ibfk_2` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `routerports` VALUES
('179cc891-de54-4f5b-96e8-b8faa901913f','1ba5f224-7c80-4fe8-8371-5d5d58a7009d','network:router_interface'),
('179cc891-de54-4f5b-96e8-b8faa901913f','2e14542a-58b8-4a03-bf55-d594eaad14a6','network:router_gateway'),
('179cc891-de54-4f5b-96e8-b8faa901913f','e2ea5152-da00-431f-acc7-0879123b4a00','network:router_interface'),
('23ee2580-3ec9-4e7d-81b3-4a24bf78c687','28228b66-b86d-4c5b-b1cd-130c0071278a','network:router_interface'),
('23ee2580-3ec9-4e7d-81b3-4a24bf78c687','bfdc55bc-68a9-49cc-8d68-bc168a662b62','network:router_gateway'),
('23ee2580-3ec9-4e7d-81b3-4a24bf78c687','c569e1fd-6d9a-41de-876f-5682ce9f1809','network:router_interface'),
('76afeac5-1487-49f8-8e7e-ce8d215d6171','aaaa9d75-47ac-40bc-8e13-1cff129420c6','network:router_interface'),
('76afeac5-1487-49f8-8e7e-ce8d215d6171','fe1e53d4-68ae-4a1e-90f5-f16d832a0b71','network:router_interface'),
('7aa5c414-db58-4365-8954-c9242abe5c7c','718f83cc-a01e-4475-8fe3-58b795bba67b','network:router_gateway'),
('7aa5c414-db58-4365-8954-c9242abe5c7c','e1f96078-3556-460d-893f-99b213752acb','network:router_gateway'),
('defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','80757799-7cf6-45ec-9ec8-c097724b8ccd','network:router_interface'),
('defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','a71b0476-9e2c-4c06-9c6b-7ef5b6152bbc','network:router_interface'),
('defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','dcbe22c2-a21f-4ca0-8c81-d29aeb04c8d9','network:router_interface'),
('defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','f1a2077e-880e-4217-bc62-cf8a1a9eb5db','network:router_gateway'),
('defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','fc3d8461-7c20-4020-934e-978241a254f8','network:router_interface');
CREATE TABLE `routerroutes` (
  `destination` varchar(64) NOT NULL,
  `nexthop` varchar(64) NOT NULL,
  `router_id` varchar(36) NOT NULL,
  PRIMARY KEY (`destination`,`nexthop`,`router_id`),
  KEY `router_id` (`router_id`),
  CONSTRAINT `routerroutes_ibfk_1` FOREIGN KEY (`router_id`) REFERENCES `routers` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `routerroutes` VALUES
('10.1.0.0/24','10.96.1.119','23ee2580-3ec9-4e7d-81b3-4a24bf78c687'),
('10.77.0.0/16','10.2.0.9','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb'),
('2001:db8:77::/48','2001:db8:1::9','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb');
CREATE TABLE `routers` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `status` varchar(16) DEFAULT NULL,
  `admin_state_up` tinyint(1) DEFAULT NULL,
  `gw_port_id` varchar(36) DEFAULT NULL,
  `enable_snat` tinyint(1) NOT NULL DEFAULT 1,
  `standard_attr_id` bigint(20) NOT NULL,
  `flavor_id` varchar(36) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_routers0standard_attr_id` (`standard_attr_id`),
  KEY `gw_port_id` (`gw_port_id`),
  KEY `flavor_id` (`flavor_id`),
  KEY `ix_routers_project_id` (`project_id`),
  CONSTRAINT `routers_ibfk_1` FOREIGN KEY (`gw_port_id`) REFERENCES `ports` (`id`),
  CONSTRAINT `routers_ibfk_2` FOREIGN KEY (`flavor_id`) REFERENCES `flavors` (`id`),
  CONSTRAINT `routers_ibfk_3` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `routers` VALUES
('d95bafc8f2a4427b9cf4bb99f4bea973','179cc891-de54-4f5b-96e8-b8faa901913f','routed','ACTIVE',1,'2e14542a-58b8-4a03-bf55-d594eaad14a6',0,121,NULL),
('cf1822ffbc684778ab491044d5e34124','23ee2580-3ec9-4e7d-81b3-4a24bf78c687','lab-edge','ACTIVE',1,'bfdc55bc-68a9-49cc-8d68-bc168a662b62',1,117,NULL),
('cf1822ffbc684778ab491044d5e34124','76afeac5-1487-49f8-8e7e-ce8d215d6171','inner','ACTIVE',1,NULL,1,125,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','7aa5c414-db58-4365-8954-c9242abe5c7c','dual','ACTIVE',1,'e1f96078-3556-460d-893f-99b213752acb',1,128,NULL),
('5c6e433715ba4bdd977219d30e7a269f','defd5a45-eaf9-4acf-b8c4-f5aff98e8ccb','edge','ACTIVE',1,'f1a2077e-880e-4217-bc62-cf8a1a9eb5db',1,111,NULL),
('5c6e433715ba4bdd977219d30e7a269f','eb28dc55-6d97-4586-8a0f-6cf19effe0f2','idle','ACTIVE',0,NULL,1,131,NULL);
CREATE TABLE `security_groups_default_statefulness` (
  `id` varchar(36) NOT NULL,
  `project_id` varchar(255) DEFAULT NULL,
  `stateful` tinyint(1) NOT NULL DEFAULT 1,
  PRIMARY KEY (`id`),
  UNIQUE KEY `project_id` (`project_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `securitygroupdefaultrules` (
  `id` varchar(36) NOT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  `remote_group_id` varchar(36) DEFAULT NULL,
  `remote_address_group_id` varchar(36) DEFAULT NULL,
  `direction` enum('ingress','egress') NOT NULL,
  `ethertype` varchar(40) DEFAULT NULL,
  `protocol` varchar(40) DEFAULT NULL,
  `port_range_min` int(11) DEFAULT NULL,
  `port_range_max` int(11) DEFAULT NULL,
  `remote_ip_prefix` varchar(255) DEFAULT NULL,
  `used_in_default_sg` tinyint(1) NOT NULL DEFAULT 0,
  `used_in_non_default_sg` tinyint(1) NOT NULL DEFAULT 1,
  PRIMARY KEY (`id`),
  UNIQUE KEY `standard_attr_id` (`standard_attr_id`),
  CONSTRAINT `securitygroupdefaultrules_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `securitygroupdefaultrules` VALUES
('2b03452c-7b22-42ca-9b1c-9b8cbedd2230',2,NULL,NULL,'egress','IPv6',NULL,NULL,NULL,NULL,1,1),
('5f8a9b5d-6839-4541-901f-b96390f4d2f4',1,NULL,NULL,'egress','IPv4',NULL,NULL,NULL,NULL,1,1),
('a83bbbc1-d63f-4b90-910a-852c6139f7b2',4,'PARENT',NULL,'ingress','IPv6',NULL,NULL,NULL,NULL,1,0),
('e07075e0-8389-4a57-909d-752bf5f4aa7b',3,'PARENT',NULL,'ingress','IPv4',NULL,NULL,NULL,NULL,1,0);
CREATE TABLE `securitygroupportbindings` (
  `port_id` varchar(36) NOT NULL,
  `security_group_id` varchar(36) NOT NULL,
  PRIMARY KEY (`port_id`,`security_group_id`),
  KEY `securitygroupportbindings_ibfk_2` (`security_group_id`),
  CONSTRAINT `securitygroupportbindings_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE,
  CONSTRAINT `securitygroupportbindings_ibfk_2` FOREIGN KEY (`security_group_id`) REFERENCES `securitygroups` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `securitygroupportbindings` VALUES
('0043dd4a-d343-4ad0-ab3d-aec009c52344','a18234ce-df33-4ecc-b2f9-eddaef3fc05c'),
('004ce002-935b-4b13-be5e-9b3b6d230d77','44814d2d-29fe-4408-b718-11881be5fb5d'),
('0295eb33-788b-457e-ae9a-61297de3fce4','04adda9f-2a81-4fb7-8556-98fbc18ef84a'),
('0d61ba12-af0a-4f86-a12c-1f670b1adf08','44814d2d-29fe-4408-b718-11881be5fb5d'),
('1d7e92ad-80fe-41ea-83a4-94c874ce59a6','a18234ce-df33-4ecc-b2f9-eddaef3fc05c'),
('22934694-483c-4a93-8f88-568250ebc1b9','04adda9f-2a81-4fb7-8556-98fbc18ef84a'),
('2495311d-fb40-4d68-9e0a-8c784c6beb7b','44814d2d-29fe-4408-b718-11881be5fb5d'),
('290c7e92-9475-4d95-a5d0-ecaf5fa2e79d','a31837d3-2042-48ce-aef9-90cdc8bb9b16'),
('2a4ba450-1d2a-4d30-adb7-6578722d8652','44814d2d-29fe-4408-b718-11881be5fb5d'),
('2bd4c5a7-96d7-4329-bb8c-09ef8643576e','706738ba-87ab-417a-ae6d-81b31e157b0f'),
('45e40cd8-9d1e-4c86-841a-14d8f217f66e','94c37d08-891a-444e-991e-e051b77980ab'),
('5073a265-2225-4413-b970-06e1ad318384','44814d2d-29fe-4408-b718-11881be5fb5d'),
('50843fa4-6aa9-4ef7-a9f1-b3d82a719ba3','a18234ce-df33-4ecc-b2f9-eddaef3fc05c'),
('5f2431ee-c7d0-49c4-8220-30ac6464941f','a18234ce-df33-4ecc-b2f9-eddaef3fc05c'),
('6fd2591b-f7b1-47b3-9726-eb8361d5f79f','f93f7e06-050f-4e35-86ad-2234723b3af8'),
('701b7df4-f201-4b39-aded-b3611f990e99','a18234ce-df33-4ecc-b2f9-eddaef3fc05c'),
('7478ed5a-7451-463f-9576-5b1370035952','706738ba-87ab-417a-ae6d-81b31e157b0f'),
('7b814e1e-2004-47a4-9145-a536ae9935e0','f93f7e06-050f-4e35-86ad-2234723b3af8'),
('7da380d4-2a88-46fb-99d8-5752c42dff32','a31837d3-2042-48ce-aef9-90cdc8bb9b16'),
('8a8271b4-5002-45c9-81ac-d3a80a6ec8c9','a18234ce-df33-4ecc-b2f9-eddaef3fc05c'),
('8f6ada77-e015-425b-9e63-1aecad02e9c4','44814d2d-29fe-4408-b718-11881be5fb5d'),
('96cc74ea-0f51-4097-9136-a6c7862ba5fa','44814d2d-29fe-4408-b718-11881be5fb5d'),
('99df18c9-cfb9-4b1f-89e2-425d1eb5523b','a31837d3-2042-48ce-aef9-90cdc8bb9b16'),
('a2be6e90-c1c4-407d-b70c-efd28583548b','a31837d3-2042-48ce-aef9-90cdc8bb9b16'),
('a5f2f6be-f10b-4a92-b24d-c61c31b9f065','04adda9f-2a81-4fb7-8556-98fbc18ef84a'),
('a5f2f6be-f10b-4a92-b24d-c61c31b9f065','a18234ce-df33-4ecc-b2f9-eddaef3fc05c'),
('a808a578-ffcb-4a19-86a2-ac9ec5b45cf1','44814d2d-29fe-4408-b718-11881be5fb5d'),
('aa6cddb7-f086-4790-82bd-51dfa0d3fe10','a18234ce-df33-4ecc-b2f9-eddaef3fc05c'),
('b2d8666e-8460-4ce9-bdad-4cd37a52049e','a31837d3-2042-48ce-aef9-90cdc8bb9b16'),
('b36de8e4-fc5d-4c4a-843c-b51b7a64ed99','44814d2d-29fe-4408-b718-11881be5fb5d'),
('bccf8a9c-65a5-4bb7-983f-632644708325','94c37d08-891a-444e-991e-e051b77980ab'),
('c4a4f368-bb4d-4fa8-aaf0-d0c9dabb450d','44814d2d-29fe-4408-b718-11881be5fb5d'),
('d91a914a-0d64-4cd9-a92c-9e42674599fa','a18234ce-df33-4ecc-b2f9-eddaef3fc05c'),
('ea50ea88-2599-474d-9d91-798c4caa3a8f','44814d2d-29fe-4408-b718-11881be5fb5d'),
('eb2df5da-196c-4367-9993-d1b2e24204b9','04adda9f-2a81-4fb7-8556-98fbc18ef84a'),
('eb2df5da-196c-4367-9993-d1b2e24204b9','a18234ce-df33-4ecc-b2f9-eddaef3fc05c'),
('f24367db-f3b0-4449-99e3-b5a9dec39dba','44814d2d-29fe-4408-b718-11881be5fb5d'),
('f7f04c77-5436-4e41-9819-52179c20ef15','44814d2d-29fe-4408-b718-11881be5fb5d'),
('fe1e53d4-68ae-4a1e-90f5-f16d832a0b71','a31837d3-2042-48ce-aef9-90cdc8bb9b16');
CREATE TABLE `securitygrouprbacs` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `target_project` varchar(255) NOT NULL,
  `action` varchar(255) NOT NULL,
  `object_id` varchar(36) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_securitygrouprbacs0target_project0object_id0action` (`target_project`,`object_id`,`action`),
  KEY `object_id` (`object_id`),
  KEY `ix_securitygrouprbacs_project_id` (`project_id`),
  KEY `ix_securitygrouprbacs_action` (`action`),
  KEY `ix_securitygrouprbacs_target_project` (`target_project`),
  CONSTRAINT `securitygrouprbacs_ibfk_1` FOREIGN KEY (`object_id`) REFERENCES `securitygroups` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `securitygrouprbacs` VALUES
('5c6e433715ba4bdd977219d30e7a269f','558d9747-8ec5-45ab-a058-4ac9c1dd0a1b','cf1822ffbc684778ab491044d5e34124','access_as_shared','a18234ce-df33-4ecc-b2f9-eddaef3fc05c');
CREATE TABLE `securitygrouprules` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `security_group_id` varchar(36) NOT NULL,
  `remote_group_id` varchar(36) DEFAULT NULL,
  `direction` enum('ingress','egress') DEFAULT NULL,
  `ethertype` varchar(40) DEFAULT NULL,
  `protocol` varchar(40) DEFAULT NULL,
  `port_range_min` int(11) DEFAULT NULL,
  `port_range_max` int(11) DEFAULT NULL,
  `remote_ip_prefix` varchar(255) DEFAULT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  `remote_address_group_id` varchar(36) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_securitygrouprules0standard_attr_id` (`standard_attr_id`),
  KEY `security_group_id` (`security_group_id`),
  KEY `remote_group_id` (`remote_group_id`),
  KEY `ix_securitygrouprules_project_id` (`project_id`),
  KEY `remote_address_group_id` (`remote_address_group_id`),
  CONSTRAINT `securitygrouprules_ibfk_1` FOREIGN KEY (`security_group_id`) REFERENCES `securitygroups` (`id`) ON DELETE CASCADE,
  CONSTRAINT `securitygrouprules_ibfk_2` FOREIGN KEY (`remote_group_id`) REFERENCES `securitygroups` (`id`) ON DELETE CASCADE,
  CONSTRAINT `securitygrouprules_ibfk_3` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE,
  CONSTRAINT `securitygrouprules_ibfk_4` FOREIGN KEY (`remote_address_group_id`) REFERENCES `address_groups` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `securitygrouprules` VALUES
('5c6e433715ba4bdd977219d30e7a269f','0d31e5e4-4fbc-42ce-a2a8-497587791868','04adda9f-2a81-4fb7-8556-98fbc18ef84a',NULL,'egress','IPv6',NULL,NULL,NULL,NULL,93,NULL),
('cf1822ffbc684778ab491044d5e34124','11bd9465-c6a2-463f-bc65-80463ed4192f','94c37d08-891a-444e-991e-e051b77980ab',NULL,'ingress','IPv4','47',NULL,NULL,NULL,105,NULL),
('cf1822ffbc684778ab491044d5e34124','21016aca-9886-4fcc-b9c5-8ca0f2332778','94c37d08-891a-444e-991e-e051b77980ab',NULL,'ingress','IPv4','udp',4000,4068,NULL,103,NULL),
('cf1822ffbc684778ab491044d5e34124','21ebfc89-1733-449a-a7c9-2a5c21e18965','a31837d3-2042-48ce-aef9-90cdc8bb9b16','a31837d3-2042-48ce-aef9-90cdc8bb9b16','ingress','IPv4',NULL,NULL,NULL,NULL,65,NULL),
('cf1822ffbc684778ab491044d5e34124','2204b180-7201-4e6a-ab98-08b51ce2989c','a31837d3-2042-48ce-aef9-90cdc8bb9b16',NULL,'egress','IPv4',NULL,NULL,NULL,NULL,63,NULL),
('cf1822ffbc684778ab491044d5e34124','2fd5ef1e-4ac7-4c1d-929b-db166624a592','94c37d08-891a-444e-991e-e051b77980ab',NULL,'egress','IPv6',NULL,NULL,NULL,NULL,101,NULL),
('cf1822ffbc684778ab491044d5e34124','3c6f7c5f-7eda-4540-b0d2-156b96f7e13e','a31837d3-2042-48ce-aef9-90cdc8bb9b16','a31837d3-2042-48ce-aef9-90cdc8bb9b16','ingress','IPv6',NULL,NULL,NULL,NULL,64,NULL),
('5c6e433715ba4bdd977219d30e7a269f','4fc11a66-045c-4086-a9bc-0fd58ea917b8','a18234ce-df33-4ecc-b2f9-eddaef3fc05c',NULL,'ingress','IPv6','tcp',443,443,'::/0',88,NULL),
('5c6e433715ba4bdd977219d30e7a269f','579aa3f9-1b3c-4963-903c-8e35be613e14','44814d2d-29fe-4408-b718-11881be5fb5d','44814d2d-29fe-4408-b718-11881be5fb5d','ingress','IPv6',NULL,NULL,NULL,NULL,48,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','598f3666-a5cc-4bba-82a5-7800497324b0','706738ba-87ab-417a-ae6d-81b31e157b0f','706738ba-87ab-417a-ae6d-81b31e157b0f','ingress','IPv6',NULL,NULL,NULL,NULL,17,NULL),
('fake_project_id','60463be4-22f7-4bd5-9f4a-83c0530953d3','39a6fcd6-5c89-4dd6-85cd-ef4988cd81ca','39a6fcd6-5c89-4dd6-85cd-ef4988cd81ca','ingress','IPv6',NULL,NULL,NULL,NULL,191,NULL),
('5c6e433715ba4bdd977219d30e7a269f','66001456-27e9-4942-872b-b7d36f5d3ca2','a18234ce-df33-4ecc-b2f9-eddaef3fc05c',NULL,'ingress','IPv4','icmp',NULL,NULL,NULL,86,NULL),
('5c6e433715ba4bdd977219d30e7a269f','78e2fb2f-c974-4a29-b75a-5c4fa82b4d97','44814d2d-29fe-4408-b718-11881be5fb5d',NULL,'egress','IPv6',NULL,NULL,NULL,NULL,46,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','7d7d3d31-9d8f-4aec-99ca-4b2883e560d9','706738ba-87ab-417a-ae6d-81b31e157b0f',NULL,'egress','IPv6',NULL,NULL,NULL,NULL,15,NULL),
('5c6e433715ba4bdd977219d30e7a269f','8853f3b3-6ab5-4e63-b003-e3731d02b570','a18234ce-df33-4ecc-b2f9-eddaef3fc05c',NULL,'egress','IPv6',NULL,NULL,NULL,NULL,84,NULL),
('cf1822ffbc684778ab491044d5e34124','8a220c16-f5ea-4201-808e-6efc480ca736','f93f7e06-050f-4e35-86ad-2234723b3af8',NULL,'egress','IPv6',NULL,NULL,NULL,NULL,107,NULL),
('5c6e433715ba4bdd977219d30e7a269f','8a30751f-732b-4c90-bb22-ab49edf6650c','a18234ce-df33-4ecc-b2f9-eddaef3fc05c',NULL,'ingress','IPv6','ipv6-icmp',128,NULL,NULL,91,NULL),
('5c6e433715ba4bdd977219d30e7a269f','91781ef2-d7b1-48c7-bcc6-b0ed702a0ba8','04adda9f-2a81-4fb7-8556-98fbc18ef84a',NULL,'egress','IPv4',NULL,NULL,NULL,NULL,94,NULL),
('5c6e433715ba4bdd977219d30e7a269f','93808018-be7f-48fa-8c1f-4a027daf39b3','04adda9f-2a81-4fb7-8556-98fbc18ef84a','a18234ce-df33-4ecc-b2f9-eddaef3fc05c','ingress','IPv4','tcp',5432,5439,NULL,95,NULL),
('5c6e433715ba4bdd977219d30e7a269f','9611de36-9626-4037-9b31-7cf6955adf09','44814d2d-29fe-4408-b718-11881be5fb5d','44814d2d-29fe-4408-b718-11881be5fb5d','ingress','IPv4',NULL,NULL,NULL,NULL,49,NULL),
('5c6e433715ba4bdd977219d30e7a269f','9770c334-5098-4a11-bf35-f21a32ba1a02','04adda9f-2a81-4fb7-8556-98fbc18ef84a',NULL,'egress','IPv4','udp',53,53,NULL,98,NULL),
('5c6e433715ba4bdd977219d30e7a269f','9bb0e2bc-eb3a-4899-a784-2f5154efbbc4','44814d2d-29fe-4408-b718-11881be5fb5d',NULL,'egress','IPv4',NULL,NULL,NULL,NULL,47,NULL),
('cf1822ffbc684778ab491044d5e34124','9cd58014-7acc-4a7a-8aef-930d1c88986f','f93f7e06-050f-4e35-86ad-2234723b3af8',NULL,'ingress','IPv4','icmp',NULL,NULL,NULL,109,NULL),
('5c6e433715ba4bdd977219d30e7a269f','a1751038-7c3a-421c-9cd2-250e35e77fc9','a18234ce-df33-4ecc-b2f9-eddaef3fc05c',NULL,'ingress','IPv4','tcp',80,80,'0.0.0.0/0',87,NULL),
('5c6e433715ba4bdd977219d30e7a269f','a215c85c-fcd9-45e0-8846-229ff1eb569c','a18234ce-df33-4ecc-b2f9-eddaef3fc05c','a18234ce-df33-4ecc-b2f9-eddaef3fc05c','ingress','IPv4','vrrp',NULL,NULL,NULL,90,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','a9f4d680-035f-43c2-833e-8d7d0005b8c5','706738ba-87ab-417a-ae6d-81b31e157b0f',NULL,'egress','IPv4',NULL,NULL,NULL,NULL,16,NULL),
('fake_project_id','c3e94c36-a69c-4bff-a459-b5aace6e7255','39a6fcd6-5c89-4dd6-85cd-ef4988cd81ca','39a6fcd6-5c89-4dd6-85cd-ef4988cd81ca','ingress','IPv4',NULL,NULL,NULL,NULL,192,NULL),
('fake_project_id','c40f17c9-b55a-4569-8c80-ff8a84be9ae0','39a6fcd6-5c89-4dd6-85cd-ef4988cd81ca',NULL,'egress','IPv4',NULL,NULL,NULL,NULL,190,NULL),
('5c6e433715ba4bdd977219d30e7a269f','d6a07f81-3919-4e4c-be4b-35c539473789','04adda9f-2a81-4fb7-8556-98fbc18ef84a',NULL,'ingress','IPv4','icmp',8,0,'10.1.0.77/24',96,NULL),
('cf1822ffbc684778ab491044d5e34124','d809344f-5371-42d2-b770-f4c036d7b29b','f93f7e06-050f-4e35-86ad-2234723b3af8',NULL,'egress','IPv4',NULL,NULL,NULL,NULL,108,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','d8f72bc0-268a-4d98-ae72-52b4ef7e42a0','706738ba-87ab-417a-ae6d-81b31e157b0f','706738ba-87ab-417a-ae6d-81b31e157b0f','ingress','IPv4',NULL,NULL,NULL,NULL,18,NULL),
('cf1822ffbc684778ab491044d5e34124','e0ae2238-a3da-4283-812b-35c60ae546fc','a31837d3-2042-48ce-aef9-90cdc8bb9b16',NULL,'egress','IPv6',NULL,NULL,NULL,NULL,62,NULL),
('cf1822ffbc684778ab491044d5e34124','e1506723-a2b2-425d-9bf8-c21eeb90ea94','94c37d08-891a-444e-991e-e051b77980ab',NULL,'ingress','IPv4','sctp',NULL,NULL,'10.96.0.0/20',104,NULL),
('cf1822ffbc684778ab491044d5e34124','e174abb6-64f6-44bf-916a-8647b54877ff','94c37d08-891a-444e-991e-e051b77980ab',NULL,'egress','IPv4',NULL,NULL,NULL,NULL,102,NULL),
('5c6e433715ba4bdd977219d30e7a269f','f8d2a5b0-0f3b-408c-bd7a-da2a21aaa868','a18234ce-df33-4ecc-b2f9-eddaef3fc05c',NULL,'egress','IPv4',NULL,NULL,NULL,NULL,85,NULL),
('fake_project_id','f94a0f34-fcab-44e9-afcb-5e92049b48c3','39a6fcd6-5c89-4dd6-85cd-ef4988cd81ca',NULL,'egress','IPv6',NULL,NULL,NULL,NULL,189,NULL),
('5c6e433715ba4bdd977219d30e7a269f','f99b32ed-2b88-40d1-85b6-d69ee82c5fbe','04adda9f-2a81-4fb7-8556-98fbc18ef84a',NULL,'ingress','IPv4','6',NULL,NULL,'10.2.0.0/24',97,NULL),
('5c6e433715ba4bdd977219d30e7a269f','fb0ab2bf-8556-4030-8bae-dc9737cf375e','a18234ce-df33-4ecc-b2f9-eddaef3fc05c',NULL,'ingress','IPv4','tcp',22,22,NULL,89,'2b7dc86d-f59a-476d-9331-bda1d9437785'),
('5c6e433715ba4bdd977219d30e7a269f','fe49812b-19bd-4a95-a1e2-1892f609438f','04adda9f-2a81-4fb7-8556-98fbc18ef84a',NULL,'ingress','IPv6',NULL,NULL,NULL,NULL,99,'2b7dc86d-f59a-476d-9331-bda1d9437785');
CREATE TABLE `securitygroups` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  `stateful` tinyint(1) NOT NULL DEFAULT 1,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_securitygroups0standard_attr_id` (`standard_attr_id`),
  KEY `ix_securitygroups_project_id` (`project_id`),
  CONSTRAINT `securitygroups_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `securitygroups` VALUES
('5c6e433715ba4bdd977219d30e7a269f','04adda9f-2a81-4fb7-8556-98fbc18ef84a','db',92,1),
('fake_project_id','39a6fcd6-5c89-4dd6-85cd-ef4988cd81ca','default',188,1),
('5c6e433715ba4bdd977219d30e7a269f','44814d2d-29fe-4408-b718-11881be5fb5d','default',45,1),
('d95bafc8f2a4427b9cf4bb99f4bea973','706738ba-87ab-417a-ae6d-81b31e157b0f','default',14,1),
('cf1822ffbc684778ab491044d5e34124','94c37d08-891a-444e-991e-e051b77980ab','fast',100,0),
('5c6e433715ba4bdd977219d30e7a269f','a18234ce-df33-4ecc-b2f9-eddaef3fc05c','web',83,1),
('cf1822ffbc684778ab491044d5e34124','a31837d3-2042-48ce-aef9-90cdc8bb9b16','default',61,1),
('cf1822ffbc684778ab491044d5e34124','f93f7e06-050f-4e35-86ad-2234723b3af8','watched',106,1);
CREATE TABLE `segmenthostmappings` (
  `segment_id` varchar(36) NOT NULL,
  `host` varchar(255) NOT NULL,
  PRIMARY KEY (`segment_id`,`host`),
  CONSTRAINT `segmenthostmappings_ibfk_1` FOREIGN KEY (`segment_id`) REFERENCES `networksegments` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `segmenthostmappings` VALUES
('4141c9b6-b69f-49aa-bcb3-8f4bb903c2e2','gw1'),
('4141c9b6-b69f-49aa-bcb3-8f4bb903c2e2','gw2'),
('4141c9b6-b69f-49aa-bcb3-8f4bb903c2e2','hv1'),
('4141c9b6-b69f-49aa-bcb3-8f4bb903c2e2','hv2'),
('4dad2457-8e1d-49e3-bbc0-070a36f86d32','gw1'),
('4dad2457-8e1d-49e3-bbc0-070a36f86d32','gw2'),
('4dad2457-8e1d-49e3-bbc0-070a36f86d32','hv1'),
('4dad2457-8e1d-49e3-bbc0-070a36f86d32','hv2'),
('90f1c96e-5cb9-43d0-8b79-802b6fd79726','gw1'),
('90f1c96e-5cb9-43d0-8b79-802b6fd79726','gw2'),
('90f1c96e-5cb9-43d0-8b79-802b6fd79726','hv1'),
('90f1c96e-5cb9-43d0-8b79-802b6fd79726','hv2'),
('a5968782-bb28-44c7-af75-0da2b599d72d','gw1'),
('a5968782-bb28-44c7-af75-0da2b599d72d','gw2'),
('a5968782-bb28-44c7-af75-0da2b599d72d','hv1'),
('a5968782-bb28-44c7-af75-0da2b599d72d','hv2'),
('e2a63e6a-1f84-4407-8805-52f3ba81ab9e','gw1'),
('e2a63e6a-1f84-4407-8805-52f3ba81ab9e','gw2'),
('e2a63e6a-1f84-4407-8805-52f3ba81ab9e','hv1'),
('e2a63e6a-1f84-4407-8805-52f3ba81ab9e','hv2');
CREATE TABLE `serviceprofiles` (
  `id` varchar(36) NOT NULL,
  `description` varchar(1024) DEFAULT NULL,
  `driver` varchar(1024) NOT NULL,
  `enabled` tinyint(1) NOT NULL DEFAULT 1,
  `metainfo` varchar(4096) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `standardattributes` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `resource_type` varchar(255) NOT NULL,
  `created_at` datetime DEFAULT NULL,
  `updated_at` datetime DEFAULT NULL,
  `description` varchar(255) DEFAULT NULL,
  `revision_number` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB AUTO_INCREMENT=193 DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `standardattributes` VALUES
(1,'securitygroupdefaultrules',NULL,NULL,'Legacy default SG rule for egress traffic',0),
(2,'securitygroupdefaultrules',NULL,NULL,'Legacy default SG rule for egress traffic',0),
(3,'securitygroupdefaultrules',NULL,NULL,'Legacy default SG rule for ingress traffic',0),
(4,'securitygroupdefaultrules',NULL,NULL,'Legacy default SG rule for ingress traffic',0),
(7,'subnetpools','2026-12-29 18:14:31','2026-12-29 18:17:31','',1),
(8,'subnetpools','2026-12-29 18:14:32','2026-12-29 18:14:32','',0),
(9,'subnetpools','2026-12-29 18:14:33','2026-12-29 18:14:33','',0),
(10,'qos_policies','2026-12-29 18:14:33','2026-12-29 18:17:31','',4),
(11,'qos_policies','2026-12-29 18:14:34','2026-12-29 18:14:34','',1),
(12,'qos_policies','2026-12-29 18:14:35','2026-12-29 18:14:35','',1),
(13,'qos_policies','2026-12-29 18:14:35','2026-12-29 18:14:35','',2),
(14,'securitygroups','2026-12-29 18:14:36','2026-12-29 18:14:36','Default security group',1),
(15,'securitygrouprules','2026-12-29 18:14:36','2026-12-29 18:14:36',NULL,0),
(16,'securitygrouprules','2026-12-29 18:14:36','2026-12-29 18:14:36',NULL,0),
(17,'securitygrouprules','2026-12-29 18:14:36','2026-12-29 18:14:36',NULL,0),
(18,'securitygrouprules','2026-12-29 18:14:36','2026-12-29 18:14:36',NULL,0),
(19,'networks','2026-12-29 18:14:37','2026-12-29 18:14:40','',3),
(20,'networksegments','2026-12-29 18:14:37','2026-12-29 18:14:37',NULL,1),
(21,'ports','2026-12-29 18:14:38','2026-12-29 18:14:38','',1),
(22,'subnets','2026-12-29 18:14:40','2026-12-29 18:14:40','',0),
(23,'subnets','2026-12-29 18:14:40','2026-12-29 18:14:40','',0),
(24,'networks','2026-12-29 18:14:42','2026-12-29 18:14:44','',4),
(25,'networksegments','2026-12-29 18:14:42','2026-12-29 18:14:42',NULL,1),
(26,'ports','2026-12-29 18:14:43','2026-12-29 18:14:43','',1),
(27,'subnets','2026-12-29 18:14:44','2026-12-29 18:14:44','',0),
(28,'networks','2026-12-29 18:14:44','2026-12-29 18:14:46','',2),
(29,'networksegments','2026-12-29 18:14:44','2026-12-29 18:14:44',NULL,0),
(30,'ports','2026-12-29 18:14:45','2026-12-29 18:14:47','',2),
(31,'subnets','2026-12-29 18:14:46','2026-12-29 18:14:46','',0),
(32,'networks','2026-12-29 18:14:48','2026-12-29 18:14:51','',3),
(33,'networksegments','2026-12-29 18:14:48','2026-12-29 18:14:48',NULL,1),
(34,'ports','2026-12-29 18:14:48','2026-12-29 18:14:52','',3),
(35,'subnets','2026-12-29 18:14:49','2026-12-29 18:14:49','',0),
(36,'subnets','2026-12-29 18:14:51','2026-12-29 18:14:51','',0),
(37,'network_segment_ranges','2026-12-29 18:14:51',NULL,NULL,0),
(38,'networks','2026-12-29 18:14:53','2026-12-29 18:14:56','',3),
(39,'networksegments','2026-12-29 18:14:53','2026-12-29 18:14:53',NULL,1),
(40,'ports','2026-12-29 18:14:53','2026-12-29 18:14:58','',3),
(41,'network_segment_ranges','2026-12-29 18:14:51',NULL,NULL,0),
(42,'networksegments','2026-12-29 18:14:54','2026-12-29 18:14:54','',0),
(43,'subnets','2026-12-29 18:14:55','2026-12-29 18:14:56','',0),
(44,'subnets','2026-12-29 18:14:56','2026-12-29 18:14:57','',0),
(45,'securitygroups','2026-12-29 18:14:59','2026-12-29 18:14:59','Default security group',1),
(46,'securitygrouprules','2026-12-29 18:14:59','2026-12-29 18:14:59',NULL,0),
(47,'securitygrouprules','2026-12-29 18:14:59','2026-12-29 18:14:59',NULL,0),
(48,'securitygrouprules','2026-12-29 18:14:59','2026-12-29 18:14:59',NULL,0),
(49,'securitygrouprules','2026-12-29 18:14:59','2026-12-29 18:14:59',NULL,0),
(50,'networks','2026-12-29 18:15:00','2026-12-29 18:17:30','Faces the customers, à toute heure',4),
(51,'networksegments','2026-12-29 18:15:00','2026-12-29 18:15:00',NULL,0),
(52,'ports','2026-12-29 18:15:00','2026-12-29 18:15:02','',2),
(53,'subnets','2026-12-29 18:15:01','2026-12-29 18:17:30','',1),
(54,'subnets','2026-12-29 18:15:03','2026-12-29 18:15:03','',0),
(55,'networks','2026-12-29 18:15:03','2026-12-29 18:15:09','',5),
(56,'networksegments','2026-12-29 18:15:03','2026-12-29 18:15:03',NULL,0),
(57,'ports','2026-12-29 18:15:03','2026-12-29 18:15:08','',4),
(58,'subnets','2026-12-29 18:15:04','2026-12-29 18:15:04','',0),
(59,'subnets','2026-12-29 18:15:06','2026-12-29 18:15:06','',0),
(60,'subnets','2026-12-29 18:15:07','2026-12-29 18:15:07','',0),
(61,'securitygroups','2026-12-29 18:15:09','2026-12-29 18:15:09','Default security group',1),
(62,'securitygrouprules','2026-12-29 18:15:09','2026-12-29 18:15:09',NULL,0),
(63,'securitygrouprules','2026-12-29 18:15:09','2026-12-29 18:15:09',NULL,0),
(64,'securitygrouprules','2026-12-29 18:15:09','2026-12-29 18:15:09',NULL,0),
(65,'securitygrouprules','2026-12-29 18:15:09','2026-12-29 18:15:09',NULL,0),
(66,'networks','2026-12-29 18:15:09','2026-12-29 18:15:11','',2),
(67,'networksegments','2026-12-29 18:15:09','2026-12-29 18:15:09',NULL,0),
(68,'ports','2026-12-29 18:15:11','2026-12-29 18:15:12','',2),
(69,'subnets','2026-12-29 18:15:11','2026-12-29 18:15:11','',0),
(70,'networks','2026-12-29 18:15:14','2026-12-29 18:15:15','',2),
(71,'networksegments','2026-12-29 18:15:14','2026-12-29 18:15:14',NULL,0),
(72,'ports','2026-12-29 18:15:14','2026-12-29 18:15:16','',2),
(73,'subnets','2026-12-29 18:15:15','2026-12-29 18:15:15','',0),
(74,'networks','2026-12-29 18:15:16','2026-12-29 18:15:18','',2),
(75,'networksegments','2026-12-29 18:15:16','2026-12-29 18:15:16',NULL,1),
(76,'ports','2026-12-29 18:15:17','2026-12-29 18:15:18','',2),
(77,'subnets','2026-12-29 18:15:18','2026-12-29 18:15:18','',0),
(78,'networks','2026-12-29 18:15:19','2026-12-29 18:15:19','',1),
(79,'networksegments','2026-12-29 18:15:19','2026-12-29 18:15:19',NULL,0),
(80,'ports','2026-12-29 18:15:20','2026-12-29 18:15:20','',1),
(81,'address_groups','2026-12-29 18:15:20','2026-12-29 18:15:21','',3),
(82,'address_groups','2026-12-29 18:15:21','2026-12-29 18:15:21','',0),
(83,'securitygroups','2026-12-29 18:15:21','2026-12-29 18:17:30','',8),
(84,'securitygrouprules','2026-12-29 18:15:21','2026-12-29 18:15:21',NULL,0),
(85,'securitygrouprules','2026-12-29 18:15:21','2026-12-29 18:15:21',NULL,0),
(86,'securitygrouprules','2026-12-29 18:15:21','2026-12-29 18:15:21','',0),
(87,'securitygrouprules','2026-12-29 18:15:22','2026-12-29 18:15:22','',0),
(88,'securitygrouprules','2026-12-29 18:15:22','2026-12-29 18:15:22','',0),
(89,'securitygrouprules','2026-12-29 18:15:22','2026-12-29 18:15:22','',0),
(90,'securitygrouprules','2026-12-29 18:15:23','2026-12-29 18:15:23','',0),
(91,'securitygrouprules','2026-12-29 18:15:23','2026-12-29 18:15:23','',0),
(92,'securitygroups','2026-12-29 18:15:23','2026-12-29 18:15:25','',6),
(93,'securitygrouprules','2026-12-29 18:15:23','2026-12-29 18:15:23',NULL,0),
(94,'securitygrouprules','2026-12-29 18:15:23','2026-12-29 18:15:23',NULL,0),
(95,'securitygrouprules','2026-12-29 18:15:23','2026-12-29 18:15:23','',0),
(96,'securitygrouprules','2026-12-29 18:15:24','2026-12-29 18:15:24','',0),
(97,'securitygrouprules','2026-12-29 18:15:24','2026-12-29 18:15:24','',0),
(98,'securitygrouprules','2026-12-29 18:15:24','2026-12-29 18:15:24','Names',0),
(99,'securitygrouprules','2026-12-29 18:15:25','2026-12-29 18:15:25','',0),
(100,'securitygroups','2026-12-29 18:15:25','2026-12-29 18:15:26','',4),
(101,'securitygrouprules','2026-12-29 18:15:25','2026-12-29 18:15:25',NULL,0),
(102,'securitygrouprules','2026-12-29 18:15:25','2026-12-29 18:15:25',NULL,0),
(103,'securitygrouprules','2026-12-29 18:15:25','2026-12-29 18:15:25','',0),
(104,'securitygrouprules','2026-12-29 18:15:26','2026-12-29 18:15:26','',0),
(105,'securitygrouprules','2026-12-29 18:15:26','2026-12-29 18:15:26','',0),
(106,'securitygroups','2026-12-29 18:15:26','2026-12-29 18:15:27','',2),
(107,'securitygrouprules','2026-12-29 18:15:26','2026-12-29 18:15:26',NULL,0),
(108,'securitygrouprules','2026-12-29 18:15:26','2026-12-29 18:15:26',NULL,0),
(109,'securitygrouprules','2026-12-29 18:15:27','2026-12-29 18:15:27','',0),
(110,'logs','2026-12-29 18:15:27','2026-12-29 18:15:27','',0),
(111,'routers','2026-12-29 18:15:27','2026-12-29 18:17:31','',8),
(112,'ports','2026-12-29 18:15:28','2026-12-29 18:15:37','',5),
(113,'ports','2026-12-29 18:15:32','2026-12-29 18:15:38','',2),
(114,'ports','2026-12-29 18:15:41','2026-12-29 18:15:43','',2),
(115,'ports','2026-12-29 18:15:45','2026-12-29 18:15:48','',2),
(116,'ports','2026-12-29 18:15:51','2026-12-29 18:15:53','',2),
(117,'routers','2026-12-29 18:15:54','2026-12-29 18:16:31','',6),
(118,'ports','2026-12-29 18:15:55','2026-12-29 18:15:58','',5),
(119,'ports','2026-12-29 18:15:57','2026-12-29 18:16:01','',2),
(120,'ports','2026-12-29 18:16:03','2026-12-29 18:16:05','',2),
(121,'routers','2026-12-29 18:16:06','2026-12-29 18:16:18','',5),
(122,'ports','2026-12-29 18:16:07','2026-12-29 18:16:13','',5),
(123,'ports','2026-12-29 18:16:11','2026-12-29 18:16:15','',2),
(124,'ports','2026-12-29 18:16:17','2026-12-29 18:16:20','',2),
(125,'routers','2026-12-29 18:16:21','2026-12-29 18:16:27','',3),
(126,'ports','2026-12-29 18:16:22','2026-12-29 18:16:23','',2),
(127,'ports','2026-12-29 18:16:23','2026-12-29 18:16:28','',3),
(128,'routers','2026-12-29 18:16:31','2026-12-29 18:16:35','',3),
(129,'ports','2026-12-29 18:16:31','2026-12-29 18:16:34','',5),
(130,'ports','2026-12-29 18:16:33','2026-12-29 18:16:39','',5),
(131,'routers','2026-12-29 18:16:37','2026-12-29 18:16:37','',1),
(132,'ports','2026-12-29 18:16:38','2026-12-29 18:16:43','',3),
(133,'ports','2026-12-29 18:16:39','2026-12-29 18:17:35','',5),
(134,'ports','2026-12-29 18:16:42','2026-12-29 18:16:43','',3),
(135,'ports','2026-12-29 18:16:43','2026-12-29 18:17:35','',4),
(136,'ports','2026-12-29 18:16:44','2026-12-29 18:16:45','',3),
(137,'ports','2026-12-29 18:16:46','2026-12-29 18:17:30','',4),
(138,'ports','2026-12-29 18:16:47','2026-12-29 18:16:48','',3),
(139,'ports','2026-12-29 18:16:48','2026-12-29 18:17:28','',4),
(140,'ports','2026-12-29 18:16:49','2026-12-29 18:17:29','',4),
(141,'ports','2026-12-29 18:16:51','2026-12-29 18:16:52','',3),
(142,'ports','2026-12-29 18:16:52','2026-12-29 18:16:53','',3),
(143,'ports','2026-12-29 18:16:54','2026-12-29 18:16:54','',3),
(144,'ports','2026-12-29 18:16:55','2026-12-29 18:16:56','',3),
(145,'ports','2026-12-29 18:16:56','2026-12-29 18:16:57','',3),
(146,'ports','2026-12-29 18:16:57','2026-12-29 18:16:58','',3),
(147,'ports','2026-12-29 18:16:58','2026-12-29 18:16:59','',3),
(148,'ports','2026-12-29 18:16:59','2026-12-29 18:17:00','',3),
(149,'ports','2026-12-29 18:17:00','2026-12-29 18:17:00','',1),
(150,'ports','2026-12-29 18:17:00','2026-12-29 18:17:01','',3),
(151,'ports','2026-12-29 18:17:02','2026-12-29 18:17:02','',3),
(152,'ports','2026-12-29 18:17:03','2026-12-29 18:17:36','',4),
(153,'ports','2026-12-29 18:17:04','2026-12-29 18:17:05','',3),
(154,'ports','2026-12-29 18:17:05','2026-12-29 18:17:06','',3),
(155,'ports','2026-12-29 18:17:07','2026-12-29 18:17:07','',3),
(156,'ports','2026-12-29 18:17:08','2026-12-29 18:17:09','',3),
(157,'ports','2026-12-29 18:17:09','2026-12-29 18:17:10','',3),
(158,'ports','2026-12-29 18:17:10','2026-12-29 18:17:11','',3),
(159,'ports','2026-12-29 18:17:11','2026-12-29 18:17:11','',1),
(160,'ports','2026-12-29 18:17:12','2026-12-29 18:17:12','',1),
(161,'ports','2026-12-29 18:17:12','2026-12-29 18:17:12','Spare 0.112',1),
(162,'ports','2026-12-29 18:17:13','2026-12-29 18:17:13','Spare 0.214',1),
(163,'ports','2026-12-29 18:17:14','2026-12-29 18:17:14','Spare 0.116',1),
(164,'ports','2026-12-29 18:17:14','2026-12-29 18:17:37','',4),
(165,'ports','2026-12-29 18:17:15','2026-12-29 18:17:38','',3),
(166,'ports','2026-12-29 18:17:16','2026-12-29 18:17:39','',3),
(167,'trunks','2026-12-29 18:17:17','2026-12-29 18:17:38','',2),
(168,'ports','2026-12-29 18:17:18','2026-12-29 18:17:18','',1),
(169,'trunks','2026-12-29 18:17:18','2026-12-29 18:17:18','',1),
(170,'ports','2026-12-29 18:17:19','2026-12-29 18:17:21','',2),
(171,'floatingips','2026-12-29 18:17:19','2026-12-29 18:17:21','to-web2',1),
(172,'ports','2026-12-29 18:17:22','2026-12-29 18:17:22','',2),
(173,'floatingips','2026-12-29 18:17:22','2026-12-29 18:17:31','to-vip',2),
(174,'ports','2026-12-29 18:17:23','2026-12-29 18:17:24','',2),
(175,'floatingips','2026-12-29 18:17:24','2026-12-29 18:17:25','to-web3',2),
(176,'ports','2026-12-29 18:17:25','2026-12-29 18:17:26','',2),
(177,'floatingips','2026-12-29 18:17:25','2026-12-29 18:17:26','to-bench1',1),
(178,'ports','2026-12-29 18:17:26','2026-12-29 18:17:27','',2),
(179,'floatingips','2026-12-29 18:17:27','2026-12-29 18:17:27','unused',0),
(180,'ports','2026-12-29 18:17:27','2026-12-29 18:17:28','',2),
(181,'floatingips','2026-12-29 18:17:27','2026-12-29 18:17:30','doors',4),
(182,'portforwardings','2026-12-29 18:17:28','2026-12-29 18:17:28','Shell',0),
(183,'portforwardings','2026-12-29 18:17:29','2026-12-29 18:17:29','',0),
(184,'portforwardings','2026-12-29 18:17:30','2026-12-29 18:17:30','',0),
(185,'ports','2026-12-29 18:17:31','2026-12-29 18:17:32','',3),
(186,'ports','2026-12-29 18:17:32','2026-12-29 18:17:33','',1),
(187,'ports','2026-12-29 18:17:33','2026-12-29 18:17:34','',1),
(188,'securitygroups','2026-12-29 18:17:41','2026-12-29 18:17:41','Default security group',1),
(189,'securitygrouprules','2026-12-29 18:17:41','2026-12-29 18:17:41',NULL,0),
(190,'securitygrouprules','2026-12-29 18:17:41','2026-12-29 18:17:41',NULL,0),
(191,'securitygrouprules','2026-12-29 18:17:41','2026-12-29 18:17:41',NULL,0),
(192,'securitygrouprules','2026-12-29 18:17:41','2026-12-29 18:17:41',NULL,0);
CREATE TABLE `subnet_bgp_leak_routes` (
  `subnet_id` varchar(36) NOT NULL,
  PRIMARY KEY (`subnet_id`),
  CONSTRAINT `subnet_bgp_leak_routes_ibfk_1` FOREIGN KEY (`subnet_id`) REFERENCES `subnets` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `subnet_dns_publish_fixed_ips` (
  `subnet_id` varchar(36) NOT NULL,
  `dns_publish_fixed_ip` tinyint(1) NOT NULL DEFAULT 0,
  PRIMARY KEY (`subnet_id`),
  CONSTRAINT `subnet_dns_publish_fixed_ips_ibfk_1` FOREIGN KEY (`subnet_id`) REFERENCES `subnets` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `subnet_service_types` (
  `subnet_id` varchar(36) NOT NULL,
  `service_type` varchar(255) NOT NULL,
  PRIMARY KEY (`subnet_id`,`service_type`),
  CONSTRAINT `subnet_service_types_ibfk_1` FOREIGN KEY (`subnet_id`) REFERENCES `subnets` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `subnetpoolprefixes` (
  `cidr` varchar(64) NOT NULL,
  `subnetpool_id` varchar(36) NOT NULL,
  PRIMARY KEY (`cidr`,`subnetpool_id`),
  KEY `subnetpool_id` (`subnetpool_id`),
  CONSTRAINT `subnetpoolprefixes_ibfk_1` FOREIGN KEY (`subnetpool_id`) REFERENCES `subnetpools` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `subnetpoolprefixes` VALUES
('10.64.0.0/16','d4bfc932-08d4-4b90-8076-2255e182f9b6'),
('10.96.0.0/20','6d100e75-8e40-4dc4-918a-8e683b571779'),
('2001:db8:40::/48','eb4b2506-1526-49f0-84dd-459a4fde5ee6');
CREATE TABLE `subnetpoolrbacs` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `target_project` varchar(255) NOT NULL,
  `action` varchar(255) NOT NULL,
  `object_id` varchar(36) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_subnetpoolrbacs0target_project0object_id0action` (`target_project`,`object_id`,`action`),
  KEY `object_id` (`object_id`),
  KEY `ix_subnetpoolrbacs_project_id` (`project_id`),
  KEY `ix_subnetpoolrbacs_action` (`action`),
  KEY `ix_subnetpoolrbacs_target_project` (`target_project`),
  CONSTRAINT `subnetpoolrbacs_ibfk_1` FOREIGN KEY (`object_id`) REFERENCES `subnetpools` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `subnetpoolrbacs` VALUES
('d95bafc8f2a4427b9cf4bb99f4bea973','60dbeabe-9dea-4d1c-90a1-8767264ab80b','*','access_as_shared','eb4b2506-1526-49f0-84dd-459a4fde5ee6'),
('cf1822ffbc684778ab491044d5e34124','69950960-4e80-47ce-b31a-1696a51b8d50','5c6e433715ba4bdd977219d30e7a269f','access_as_shared','6d100e75-8e40-4dc4-918a-8e683b571779'),
('d95bafc8f2a4427b9cf4bb99f4bea973','957045c5-b505-4511-b132-3e73ecc992ff','*','access_as_shared','d4bfc932-08d4-4b90-8076-2255e182f9b6');
CREATE TABLE `subnetpools` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `ip_version` int(11) NOT NULL,
  `default_prefixlen` int(11) NOT NULL,
  `min_prefixlen` int(11) NOT NULL,
  `max_prefixlen` int(11) NOT NULL,
  `shared` tinyint(1) NOT NULL DEFAULT 0,
  `default_quota` int(11) DEFAULT NULL,
  `hash` varchar(36) NOT NULL DEFAULT '',
  `address_scope_id` varchar(36) DEFAULT NULL,
  `is_default` tinyint(1) NOT NULL DEFAULT 0,
  `standard_attr_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_subnetpools0standard_attr_id` (`standard_attr_id`),
  KEY `ix_subnetpools_project_id` (`project_id`),
  KEY `ix_subnetpools_address_scope_id` (`address_scope_id`),
  CONSTRAINT `subnetpools_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `subnetpools` VALUES
('cf1822ffbc684778ab491044d5e34124','6d100e75-8e40-4dc4-918a-8e683b571779','own-pool',4,8,8,32,0,1024,'0e739737-8e2e-45c0-8ca4-0bb698f4befc','cc0201f7-4ecc-4943-b28c-7d80a01717ba',0,9),
('d95bafc8f2a4427b9cf4bb99f4bea973','d4bfc932-08d4-4b90-8076-2255e182f9b6','pool4',4,24,8,32,0,NULL,'a7af2042-b073-4362-a198-33eb3595448f','bd6e28fa-c1e8-4297-a6f0-f34d48a87d94',0,7),
('d95bafc8f2a4427b9cf4bb99f4bea973','eb4b2506-1526-49f0-84dd-459a4fde5ee6','pool6',6,64,64,128,0,NULL,'1405640b-2623-43e9-8ad4-27cdbb1b4440','420db505-7f32-4082-8d08-68c389b6d49e',0,8);
CREATE TABLE `subnetroutes` (
  `destination` varchar(64) NOT NULL,
  `nexthop` varchar(64) NOT NULL,
  `subnet_id` varchar(36) NOT NULL,
  PRIMARY KEY (`destination`,`nexthop`,`subnet_id`),
  KEY `subnet_id` (`subnet_id`),
  CONSTRAINT `subnetroutes_ibfk_1` FOREIGN KEY (`subnet_id`) REFERENCES `subnets` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `subnetroutes` VALUES
('10.31.0.0/24','10.32.0.1','fb854140-3a53-444e-b1fd-8e416521738f'),
('10.32.0.0/24','10.31.0.1','ef5c6408-e1bd-4451-ac6c-601c013ff8b2'),
('10.77.0.0/16','10.2.0.9','280388ad-cc97-441b-a514-23d53f0cc10e');
CREATE TABLE `subnets` (
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `network_id` varchar(36) NOT NULL,
  `ip_version` int(11) NOT NULL,
  `cidr` varchar(64) NOT NULL,
  `gateway_ip` varchar(64) DEFAULT NULL,
  `enable_dhcp` tinyint(1) DEFAULT NULL,
  `ipv6_ra_mode` enum('slaac','dhcpv6-stateful','dhcpv6-stateless') DEFAULT NULL,
  `ipv6_address_mode` enum('slaac','dhcpv6-stateful','dhcpv6-stateless') DEFAULT NULL,
  `subnetpool_id` varchar(36) DEFAULT NULL,
  `standard_attr_id` bigint(20) NOT NULL,
  `segment_id` varchar(36) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_subnets0standard_attr_id` (`standard_attr_id`),
  KEY `network_id` (`network_id`),
  KEY `ix_subnets_subnetpool_id` (`subnetpool_id`),
  KEY `segment_id` (`segment_id`),
  KEY `ix_subnets_project_id` (`project_id`),
  CONSTRAINT `subnets_ibfk_1` FOREIGN KEY (`network_id`) REFERENCES `networks` (`id`),
  CONSTRAINT `subnets_ibfk_2` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE,
  CONSTRAINT `subnets_ibfk_3` FOREIGN KEY (`segment_id`) REFERENCES `networksegments` (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `subnets` VALUES
('5c6e433715ba4bdd977219d30e7a269f','280388ad-cc97-441b-a514-23d53f0cc10e','back/4','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a',4,'10.2.0.0/24','10.2.0.1',1,NULL,NULL,NULL,58,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','2978a7dc-b109-4190-a591-4173fd114b0f','storage/4','134abeab-397d-4088-8e5f-66afe0f63345',4,'10.20.0.0/24',NULL,1,NULL,NULL,NULL,31,NULL),
('5c6e433715ba4bdd977219d30e7a269f','5fb81c79-f601-4409-9321-2a47ff314b46','back/more','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a',4,'10.2.1.0/24','10.2.1.254',1,NULL,NULL,NULL,59,NULL),
('5c6e433715ba4bdd977219d30e7a269f','673c0955-6393-4e42-a5f6-6c839a94da1a','front/6','e717e3d3-0780-41b3-9daa-27211da11be4',6,'2001:db8:1::/64','2001:db8:1::',1,'dhcpv6-stateful','dhcpv6-stateful',NULL,54,NULL),
('5c6e433715ba4bdd977219d30e7a269f','67623545-1476-4146-9f4a-8430dcd53e1a','back/6','3cee6a33-03ee-4ec2-af38-c5f6cbcb942a',6,'2001:db8:2::/64','2001:db8:2::',1,'slaac','slaac',NULL,60,NULL),
('cf1822ffbc684778ab491044d5e34124','761b83a9-ab24-4679-ad3d-9783b55056e5','bench/4','8c200baf-65aa-4761-9306-1090759c4787',4,'10.96.1.0/24','10.96.1.1',1,NULL,NULL,'6d100e75-8e40-4dc4-918a-8e683b571779',69,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','7970904a-35c2-4e7b-96da-020243e0578d','campus/4','d1be7839-46bf-4d83-9669-82cd584c4cb8',4,'10.64.1.0/24','10.64.1.1',1,NULL,NULL,'d4bfc932-08d4-4b90-8076-2255e182f9b6',35,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','a73c7102-d32f-4da3-a014-7831857e9879','campus/6','d1be7839-46bf-4d83-9669-82cd584c4cb8',6,'2001:db8:40:1::/64','2001:db8:40:1::',1,'dhcpv6-stateless','dhcpv6-stateless','eb4b2506-1526-49f0-84dd-459a4fde5ee6',36,NULL),
('cf1822ffbc684778ab491044d5e34124','c13542d6-bf9d-4e15-a51a-a09e02fb436f','rig/4','9720f5a2-0429-45ab-8d9b-fc344f6c9984',4,'10.4.0.0/24','10.4.0.1',1,NULL,NULL,NULL,77,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','e5a942a6-a1f2-402f-8a41-7f6630435367','public/4','b5f77732-4ae8-421b-b59c-769587e17b83',4,'203.0.113.0/24','203.0.113.1',0,NULL,NULL,NULL,22,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','e5e2b0be-1fe8-4cfe-aabd-dbc36556ec50','public/6','b5f77732-4ae8-421b-b59c-769587e17b83',6,'2001:db8:ffff::/64','2001:db8:ffff::',0,NULL,NULL,NULL,23,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','ef5c6408-e1bd-4451-ac6c-601c013ff8b2','racks/1','2263702f-7c02-43bf-8b65-85206c762ae3',4,'10.31.0.0/24','10.31.0.1',1,NULL,NULL,NULL,43,'4141c9b6-b69f-49aa-bcb3-8f4bb903c2e2'),
('5c6e433715ba4bdd977219d30e7a269f','fb6fb628-5d91-4b73-b859-cae17db0e6d4','front/4','e717e3d3-0780-41b3-9daa-27211da11be4',4,'10.1.0.0/24','10.1.0.1',1,NULL,NULL,NULL,53,NULL),
('d95bafc8f2a4427b9cf4bb99f4bea973','fb854140-3a53-444e-b1fd-8e416521738f','racks/2','2263702f-7c02-43bf-8b65-85206c762ae3',4,'10.32.0.0/24','10.32.0.1',1,NULL,NULL,NULL,44,'4269f61f-689c-4611-b21c-faf06dda1cde'),
('d95bafc8f2a4427b9cf4bb99f4bea973','fbe7f598-7590-4f9c-a4b9-7348a6a7ab20','partner/4','bfa8d24c-495c-4287-8834-bea047b68057',4,'198.18.0.0/24','198.18.0.1',0,NULL,NULL,NULL,27,NULL),
('cf1822ffbc684778ab491044d5e34124','fc2e8520-362c-4de7-9b78-defc20ae107b','twin/4','5adec6e1-2ab9-47e3-8700-5b990d462424',4,'10.1.0.0/24','10.1.0.1',1,NULL,NULL,NULL,73,NULL);
CREATE TABLE `subports` (
  `port_id` varchar(36) NOT NULL,
  `trunk_id` varchar(36) NOT NULL,
  `segmentation_type` varchar(32) NOT NULL,
  `segmentation_id` int(11) NOT NULL,
  PRIMARY KEY (`port_id`),
  UNIQUE KEY `uniq_subport0trunk_id0segmentation_type0segmentation_id` (`trunk_id`,`segmentation_type`,`segmentation_id`),
  CONSTRAINT `subports_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE,
  CONSTRAINT `subports_ibfk_2` FOREIGN KEY (`trunk_id`) REFERENCES `trunks` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `subports` VALUES
('b2d8666e-8460-4ce9-bdad-4cd37a52049e','70a71b9a-8e74-40e5-8a69-d7a5b00981d8','vlan',2068),
('99df18c9-cfb9-4b1f-89e2-425d1eb5523b','70a71b9a-8e74-40e5-8a69-d7a5b00981d8','vlan',2995);
CREATE TABLE `tags` (
  `standard_attr_id` bigint(20) NOT NULL,
  `tag` varchar(255) NOT NULL,
  PRIMARY KEY (`standard_attr_id`,`tag`),
  CONSTRAINT `tags_ibfk_1` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin;
INSERT INTO `tags` VALUES
(7,'blue'),
(7,'owned by ops'),
(10,'dear'),
(50,'green'),
(50,'été'),
(53,'blue'),
(53,'tier=1'),
(83,'green'),
(83,'été'),
(111,'green'),
(111,'été'),
(133,'tier=1'),
(133,'été'),
(167,'owned by ops'),
(167,'tier=1'),
(173,'green'),
(173,'owned by ops');
CREATE TABLE `trunks` (
  `admin_state_up` tinyint(1) NOT NULL DEFAULT 1,
  `project_id` varchar(255) DEFAULT NULL,
  `id` varchar(36) NOT NULL,
  `name` varchar(255) DEFAULT NULL,
  `port_id` varchar(36) NOT NULL,
  `status` varchar(16) NOT NULL DEFAULT 'ACTIVE',
  `standard_attr_id` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `port_id` (`port_id`),
  UNIQUE KEY `standard_attr_id` (`standard_attr_id`),
  KEY `ix_trunks_project_id` (`project_id`),
  CONSTRAINT `trunks_ibfk_1` FOREIGN KEY (`port_id`) REFERENCES `ports` (`id`) ON DELETE CASCADE,
  CONSTRAINT `trunks_ibfk_2` FOREIGN KEY (`standard_attr_id`) REFERENCES `standardattributes` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
INSERT INTO `trunks` VALUES
(1,'cf1822ffbc684778ab491044d5e34124','70a71b9a-8e74-40e5-8a69-d7a5b00981d8','tagged','a2be6e90-c1c4-407d-b70c-efd28583548b','ACTIVE',167),
(1,'5c6e433715ba4bdd977219d30e7a269f','b59dd785-fe87-46e1-9b4f-879f64b262a4','empty','96cc74ea-0f51-4097-9136-a6c7862ba5fa','ACTIVE',169);
CREATE TABLE `vlan_allocations` (
  `id` varchar(36) NOT NULL,
  `vlan_id` int(11) NOT NULL,
  `physnet` varchar(64) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_vlan_allocations0vlan_id0physnet` (`vlan_id`,`physnet`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `vni_allocations` (
  `id` varchar(36) NOT NULL,
  `vni` int(11) NOT NULL,
  `physnet` varchar(64) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `uniq_vni_allocations0vni0physnet` (`vni`,`physnet`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
CREATE TABLE `vni_vlan_mapping` (
  `id` varchar(36) NOT NULL,
  `vni_allocation_id` varchar(36) NOT NULL,
  `vlan_allocation_id` varchar(36) NOT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `vni_allocation_id` (`vni_allocation_id`),
  UNIQUE KEY `vlan_allocation_id` (`vlan_allocation_id`),
  CONSTRAINT `vni_vlan_mapping_ibfk_1` FOREIGN KEY (`vni_allocation_id`) REFERENCES `vni_allocations` (`id`),
  CONSTRAINT `vni_vlan_mapping_ibfk_2` FOREIGN KEY (`vlan_allocation_id`) REFERENCES `vlan_allocations` (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb3 COLLATE=utf8mb3_general_ci;
