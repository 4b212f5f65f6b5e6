//! The options that tune machinery which nucleon does not have. No value of theirs changes what
//! users or packets see, so they pass in silence.

/// Options that are harmless for one reason.
pub struct Harmless {
    /// The reason, as `docs/configuration.md` gives it.
    #[cfg_attr(not(test), expect(dead_code))]
    pub reason: &'static str,
    /// Sections and their options, each with spaces between. `*` stands for all of a section's
    /// options that are in no other class.
    pub options: &'static [(&'static str, &'static str)],
}

pub fn includes(section: &str, option: &str) -> bool {
    HARMLESS.iter().flat_map(|group| group.options).any(|(sections, options)| {
        sections.split_whitespace().any(|name| name.eq_ignore_ascii_case(section))
            && options.split_whitespace().any(|name| name == "*" || name == option)
    })
}

#[rustfmt::skip]
pub const HARMLESS: &[Harmless] = &[
    Harmless { reason: "Python's processes, threads, locks, caches and web server", options: &[
        ("DEFAULT", "api_paste_config api_workers backdoor_port backdoor_socket client_socket_timeout
            config_file executor_thread_pool_size fatal_deprecations graceful_shutdown_timeout
            max_header_line my_ip my_ipv6 periodic_fuzzy_delay periodic_interval
            run_external_periodic_tasks setproctitle tcp_keepidle wsgi_default_pool_size
            wsgi_keep_alive wsgi_server_debug"),
        ("cache oslo_concurrency oslo_versionedobjects privsep sample_remote_file_source", "*"),
        ("oslo_middleware", "max_request_body_size"),
        ("healthcheck", "backends detailed ignore_proxied_requests"),
        ("keystone_authtoken", "auth_version cache cache_secret_key cache_security_strategy
            delay_auth_decision endpoint include_service_catalog memcache_password
            memcache_pool_conn_get_timeout memcache_pool_dead_retry memcache_pool_maxsize
            memcache_pool_socket_timeout memcache_pool_unused_timeout memcache_sasl_enabled
            memcache_tls_allowed_ciphers memcache_tls_cafile memcache_tls_certfile
            memcache_tls_enabled memcache_tls_keyfile memcache_use_advanced_pool memcache_username
            memcached_servers signing_dir use_oslo_cache"),
    ] },
    Harmless { reason: "The form of Python's log, profiles and traces. Without `log_file` the log goes to standard error, which systemd passes to the journal and to syslog", options: &[
        ("DEFAULT", "code_profiling_calls_to_log default_log_levels enable_code_profiling
            instance_format instance_uuid_format log_color log_config_append log_date_format
            log_options log_rotate_interval log_rotate_interval_type log_rotation_type
            logging_context_format_string logging_debug_format_suffix logging_default_format_string
            logging_exception_prefix logging_user_identity_format max_logfile_count
            max_logfile_size_mb publish_errors rate_limit_burst rate_limit_except_level
            rate_limit_interval syslog_log_facility use_journal use_syslog watch_log_file
            wsgi_log_format"),
        ("oslo_messaging_metrics oslo_messaging_tracing oslo_reports profiler profiler_jaeger profiler_otlp", "*"),
        ("designate ironic nova placement", "collect_timing split_loggers"),
    ] },
    Harmless { reason: "Pools, retries and time limits, which nucleon sets for itself", options: &[
        ("DEFAULT", "http_retries send_events_interval"),
        ("database", "*"),
        ("ironic", "connect_retries connect_retry_delay status_code_retries status_code_retry_delay"),
        ("quotas", "track_quota_usage"),
        ("ovn", "ovsdb_connection_timeout ovsdb_log_level ovsdb_probe_interval ovsdb_retry_max_interval"),
        ("ovs", "ovsdb_connection_timeout ovsdb_debug ovsdb_timeout"),
    ] },
    Harmless { reason: "RPC, which OVN's agents do not use", options: &[
        ("DEFAULT", "rpc_ping_enabled rpc_resources_processing_step rpc_response_max_timeout
            rpc_response_timeout rpc_state_report_workers rpc_workers"),
        ("oslo_messaging_kafka oslo_policy", "*"),
    ] },
    Harmless { reason: "How oslo.messaging pools, retries and compresses, and the queues of RPC. The outbox retries for as long as it takes", options: &[
        ("oslo_messaging_notifications oslo_messaging_rabbit", "*"),
    ] },
    Harmless { reason: "The DHCP, L3, Open vSwitch and SR-IOV agents, and drivers other than OVN", options: &[
        ("DEFAULT", "allow_automatic_dhcp_failover allow_automatic_l3agent_failover
            dhcp_agent_notification dhcp_agents_per_network dhcp_lease_duration dhcp_load_type
            dvr_base_mac enable_dvr enable_new_agents enable_services_on_agents_with_admin_state_down
            enable_traditional_dhcp host_dvr_for_dhcp interface_driver l3_ha l3_ha_net_cidr
            l3_ha_network_physical_name l3_ha_network_type max_l3_agents_per_router
            network_auto_schedule network_scheduler_driver router_auto_schedule router_distributed
            router_scheduler_driver"),
        ("ml2_type_gre ovs_driver sriov_driver", "*"),
        ("ml2_type_vxlan", "vxlan_group"),
        ("ovs", "bridge_mac_table_size"),
        ("securitygroup", "enable_ipset firewall_driver permitted_ethertypes"),
    ] },
    Harmless { reason: "The helpers, HAProxy and reports of Neutron's agents. nucleon's agent applies its rate limits to both IP versions", options: &[
        ("DEFAULT", "metadata_backlog metadata_proxy_group metadata_proxy_socket
            metadata_proxy_socket_mode metadata_proxy_user metadata_workers"),
        ("agent metadata_haproxy", "*"),
        ("metadata_rate_limiting", "ip_versions"),
    ] },
    Harmless { reason: "Settings of a plugin, a driver or an extension that is itself reported if it is turned on", options: &[
        ("DEFAULT", "allowed_conntrack_helpers enable_ndp_proxy_by_default"),
        ("experimental ovn_evpn", "*"),
        ("ovn", "segment_bridge_prefixes segment_bridge_reconcile_interval"),
    ] },
    Harmless { reason: "nucleon always repairs OVN, always gives a gateway the least loaded chassis, and names its log's meter itself", options: &[
        ("ovn", "neutron_sync_mode ovn_l3_scheduler"),
        ("network_log", "local_output_log_base"),
    ] },
    Harmless { reason: "Neutron 29 ignores these too", options: &[
        ("DEFAULT", "allow_bulk allow_overlapping_ips"),
    ] },
];
