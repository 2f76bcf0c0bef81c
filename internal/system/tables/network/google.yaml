parts: >-
  google_compute_network, google_compute_*firewall_policy_association, google_compute_*instance_template
unmodelled: google_compute_*firewall_policy_with_rules
groups: google_compute_firewall_policy, google_compute_network_firewall_policy, google_compute_region_network_firewall_policy

network_filters: [<google_compute_*network_firewall_policy_association.attachment_target firewall_policy]
inherited_filters: {google_compute_firewall_policy_association: firewall_policy}

ranges:
  google_compute_subnetwork: [ip_cidr_range]

hosts:
  google_compute_instance:
    subnets: [network_interface.subnetwork]
    networks: [network_interface.network]
    addresses: [network_interface.network_ip]
    tags: [tags]
    identities: [service_account.email]
    public: [when: {network_interface.access_config: "?*"}, when: {network_interface.ipv6_access_config: "?*"}]
  google_compute_instance_from_template:
    subnets: [network_interface.subnetwork, source_instance_template network_interface.subnetwork]
    networks: [network_interface.network, source_instance_template network_interface.network]
    tags: [tags, source_instance_template tags]
    identities: [service_account.email, source_instance_template service_account.email]
    public: [when: {network_interface.access_config: "?*"}, when: {source_instance_template network_interface.access_config: "?*"}]
  google_compute_instance_group_manager, google_compute_region_instance_group_manager:
    subnets: [version.instance_template network_interface.subnetwork]
    networks: [version.instance_template network_interface.network]
    tags: [version.instance_template tags]
    identities: [version.instance_template service_account.email]
    public: [when: {version.instance_template network_interface.access_config: "?*"}]
  google_container_cluster:
    unless: {remove_default_node_pool: "true"}
    subnets: [subnetwork]
    networks: [network]
    tags: [node_config.tags, node_pool_auto_config.network_tags.tags]
    identities: [node_config.service_account]
    public: [unless: {private_cluster_config.enable_private_nodes: "true"}]
  google_container_node_pool:
    subnets: [cluster subnetwork]
    networks: [cluster network]
    tags: [node_config.tags]
    identities: [node_config.service_account]
    public: [unless: {cluster private_cluster_config.enable_private_nodes: "true", network_config.enable_private_nodes: "true"}]
  google_vpc_access_connector: {only: out, subnets: [subnet.name], networks: [network], addresses: [ip_cidr_range]}
  google_cloud_run_v2_service:
    when: {template.vpc_access: "?*"}
    only: out
    subnets: [template.vpc_access.network_interfaces.subnetwork, template.vpc_access.connector subnet.name]
    networks: [template.vpc_access.network_interfaces.network, template.vpc_access.connector network]
    addresses: [template.vpc_access.connector ip_cidr_range]
    tags: [template.vpc_access.network_interfaces.tags]
  google_cloud_run_v2_job:
    when: {template.template.vpc_access: "?*"}
    only: out
    subnets: [template.template.vpc_access.network_interfaces.subnetwork, template.template.vpc_access.connector subnet.name]
    networks: [template.template.vpc_access.network_interfaces.network, template.template.vpc_access.connector network]
    addresses: [template.template.vpc_access.connector ip_cidr_range]
    tags: [template.template.vpc_access.network_interfaces.tags]
  google_cloudfunctions2_function:
    when: {service_config.vpc_connector: "?*"}
    only: out
    subnets: [service_config.vpc_connector subnet.name]
    networks: [service_config.vpc_connector network]
    addresses: [service_config.vpc_connector ip_cidr_range]
  google_cloudfunctions_function:
    when: {vpc_connector: "?*"}
    only: out
    subnets: [vpc_connector subnet.name]
    networks: [vpc_connector network]
    addresses: [vpc_connector ip_cidr_range]
  # These lie in a network of Google's that is peered with the user's, whose ingress rules do not apply to them.
  google_sql_database_instance:
    when: {settings.ip_configuration.private_network: "?*"}
    only: in
    networks: [settings.ip_configuration.private_network]
    unfiltered:
      - {when: {database_version: "POSTGRES*"}, ports: [tcp/5432]}
      - {when: {database_version: "MYSQL*"}, ports: [tcp/3306]}
      - {when: {database_version: "SQLSERVER*"}, ports: [tcp/1433]}
  google_alloydb_cluster: {only: in, networks: [network_config.network], unfiltered: [ports: [tcp/5432]]}
  google_redis_instance: {only: in, networks: [authorized_network], unfiltered: [ports: [tcp/6379]]}
  google_memcache_instance: {only: in, networks: [authorized_network], unfiltered: [ports: [tcp/11211]]}
  google_filestore_instance: {only: in, networks: [networks.network], unfiltered: [ports: [tcp/2049]]}

endpoints:
  - &sql
    on: google_sql_database_instance
    when: {database_version: "POSTGRES*"}
    unless: {settings.ip_configuration.ipv4_enabled: "false"}
    ports: [tcp/5432]
    allowed: [[settings.ip_configuration.authorized_networks.value]]
    closed: {}
  - {<<: *sql, when: {database_version: "MYSQL*"}, ports: [tcp/3306]}
  - {<<: *sql, when: {database_version: "SQLSERVER*"}, ports: [tcp/1433]}
  - on: google_alloydb_instance
    of: cluster
    when: {network_config.enable_public_ip: "true"}
    ports: [tcp/5432]
    allowed: [[network_config.authorized_external_networks.cidr_range]]
    closed: {}
  - on: google_container_cluster
    unless: {private_cluster_config.enable_private_endpoint: "true", control_plane_endpoints_config.ip_endpoints_config.enabled: "false"}
    ports: [tcp/443]
    allowed: [[master_authorized_networks_config.cidr_blocks.cidr_block]]
    closed: {when: {master_authorized_networks_config: "?*"}}
  - {on: google_cloud_run_v2_service, when: {ingress: "INGRESS_TRAFFIC_ALL, ", invoker_iam_disabled: "true"}, ports: [tcp/443]}
  - {on: google_cloud_run_v2_service, when: {ingress: "INGRESS_TRAFFIC_ALL, "}, unless: {invoker_iam_disabled: "true"}, ports: [tcp/443], own: true}
  - {on: google_cloud_run_service, when: {"metadata.annotations[run.googleapis.com/ingress]": "all, "}, ports: [tcp/443], own: true}
  - {on: google_cloudfunctions2_function, when: {service_config.ingress_settings: "ALLOW_ALL, "}, ports: [tcp/443], own: true}
  - {on: google_cloudfunctions_function, when: {trigger_http: "true", ingress_settings: "ALLOW_ALL, "}, ports: [tcp/443], own: true}
  - on: google_compute_global_forwarding_rule
    unless: {load_balancing_scheme: "INTERNAL*", network: "?*"}
    listens: [{protocol: ip_protocol, port_ranges: [port_range]}]
  - on: google_compute_forwarding_rule
    when: {load_balancing_scheme: "EXTERNAL*"}
    listens: [{protocol: ip_protocol, port_ranges: [port_range, ports]}]
  - on: google_compute_forwarding_rule
    unless: {load_balancing_scheme: "?*", network: "?*", subnetwork: "?*"}
    listens: [{protocol: ip_protocol, port_ranges: [port_range, ports]}]

rules:
  - &firewall
    on: google_compute_firewall
    unless: {disabled: "true"}
    of: network
    each: allow
    egress: {when: {direction: EGRESS}}
    priority: priority
    usual: 1000
    protocol: protocol
    port_ranges: [ports]
    source: {ranges: [source_ranges], tags: [source_tags], identities: [source_service_accounts]}
    destination: {ranges: [destination_ranges]}
    target: {tags: [target_tags], identities: [target_service_accounts]}
  - {<<: *firewall, each: deny, deny: {}}
  - on: google_compute_*firewall_policy_rule
    unless: {disabled: "true"}
    of: firewall_policy
    each: match.layer4_configs
    egress: {when: {direction: EGRESS}}
    deny: {when: {action: deny}}
    skip: {when: {action: goto_next}}
    priority: priority
    protocol: ip_protocol
    port_ranges: [ports]
    source:
      ranges: [match.src_ip_ranges, match.src_address_groups, match.src_fqdns, match.src_region_codes, match.src_threat_intelligences, match.src_secure_tags.name]
    destination:
      ranges: [match.dest_ip_ranges, match.dest_address_groups, match.dest_fqdns, match.dest_region_codes, match.dest_threat_intelligences]
    target: {ranges: [target_resources], tags: [target_secure_tags.name], identities: [target_service_accounts]}
