groups: azurerm_network_security_group, azurerm_application_security_group
parts: >-
  azurerm_network_interface*, azurerm_subnet_network_security_group_association, azurerm_public_ip, azurerm_lb, azurerm_lb_backend_address_pool,
  azurerm_*_firewall_rule, azurerm_mssql_virtual_network_rule, azurerm_storage_account_network_rules, azurerm_container_app_environment
unmodelled: azurerm_firewall_*rule_collection*, azurerm_network_manager_admin_rule

ranges:
  azurerm_virtual_network: [address_space]
  azurerm_subnet: [address_prefixes]

subnet_filters: [<azurerm_subnet_network_security_group_association.subnet_id network_security_group_id]

hosts:
  azurerm_linux_virtual_machine, azurerm_windows_virtual_machine, azurerm_virtual_machine:
    subnets: [network_interface_ids ip_configuration.subnet_id]
    addresses: [network_interface_ids ip_configuration.private_ip_address]
    groups: [network_interface_ids <azurerm_network_interface_security_group_association.network_interface_id network_security_group_id]
    parts:
      - network_interface_ids
      - network_interface_ids <azurerm_network_interface_application_security_group_association.network_interface_id application_security_group_id
    public:
      - when: {network_interface_ids ip_configuration.public_ip_address_id: "?*"}
        open: {when: {network_interface_ids ip_configuration.public_ip_address_id sku: Basic}}
      # A load balancer passes its clients' addresses on.
      - when:
          network_interface_ids <azurerm_network_interface_backend_address_pool_association.network_interface_id backend_address_pool_id loadbalancer_id frontend_ip_configuration.public_ip_address_id: "?*"
          network_interface_ids <azurerm_network_interface_backend_address_pool_association.network_interface_id backend_address_pool_id <azurerm_lb_rule.backend_address_pool_ids: "?*"
        listens:
          - at: network_interface_ids <azurerm_network_interface_backend_address_pool_association.network_interface_id backend_address_pool_id <azurerm_lb_rule.backend_address_pool_ids
            protocol: protocol
            port_ranges: [backend_port]
  azurerm_*virtual_machine_scale_set:
    subnets: [network_interface.ip_configuration.subnet_id]
    groups: [network_interface.network_security_group_id]
    parts: [network_interface.ip_configuration.application_security_group_ids]
    public:
      - when: {network_interface.ip_configuration.public_ip_address: "?*"}
      - when:
          network_interface.ip_configuration.load_balancer_backend_address_pool_ids loadbalancer_id frontend_ip_configuration.public_ip_address_id: "?*"
          network_interface.ip_configuration.load_balancer_backend_address_pool_ids <azurerm_lb_rule.backend_address_pool_ids: "?*"
        listens:
          - at: network_interface.ip_configuration.load_balancer_backend_address_pool_ids <azurerm_lb_rule.backend_address_pool_ids
            protocol: protocol
            port_ranges: [backend_port]
  azurerm_kubernetes_cluster:
    when: {default_node_pool.vnet_subnet_id: "?*"}
    subnets: [default_node_pool.vnet_subnet_id]
    public: [when: {default_node_pool.node_public_ip_enabled: "true"}]
  azurerm_kubernetes_cluster_node_pool: {when: {vnet_subnet_id: "?*"}, subnets: [vnet_subnet_id], public: [when: {node_public_ip_enabled: "true"}]}
  azurerm_container_group: {when: {subnet_ids: "?*"}, subnets: [subnet_ids]}
  azurerm_container_app:
    when: {container_app_environment_id infrastructure_subnet_id: "?*"}
    only: out
    subnets: [container_app_environment_id infrastructure_subnet_id]
  azurerm_linux_web_app, azurerm_windows_web_app, azurerm_linux_function_app, azurerm_windows_function_app:
    when: {virtual_network_subnet_id: "?*"}
    only: out
    subnets: [virtual_network_subnet_id]
  azurerm_application_gateway:
    subnets: [gateway_ip_configuration.subnet_id]
    public: [{when: {frontend_ip_configuration.public_ip_address_id: "?*"}, open: {}, listens: [{each: frontend_port, port_ranges: [port]}]}]
  azurerm_bastion_host:
    when: {ip_configuration: "?*"}
    subnets: [ip_configuration.subnet_id]
    public: [{when: {ip_configuration.public_ip_address_id: "?*"}, open: {}, ports: [tcp/443]}]
  azurerm_private_endpoint: {only: in, subnets: [subnet_id], addresses: [ip_configuration.private_ip_address]}
  azurerm_postgresql_flexible_server, azurerm_mysql_flexible_server: {when: {delegated_subnet_id: "?*"}, only: in, subnets: [delegated_subnet_id]}
  azurerm_mssql_managed_instance:
    only: in
    subnets: [subnet_id]
    public: [{when: {public_data_endpoint_enabled: "true"}, ports: [tcp/3342]}]
  azurerm_redis_cache: {when: {subnet_id: "?*"}, only: in, subnets: [subnet_id]}

endpoints:
  - on: azurerm_postgresql_flexible_server
    unless: {public_network_access_enabled: "false", delegated_subnet_id: "?*"}
    ports: [tcp/5432]
    allowed: [[<azurerm_postgresql_flexible_server_firewall_rule.server_id start_ip_address, end_ip_address]]
    closed: {}
  - on: azurerm_postgresql_server
    unless: {public_network_access_enabled: "false"}
    ports: [tcp/5432]
    allowed: [[<azurerm_postgresql_firewall_rule.server_name start_ip_address, end_ip_address]]
    closed: {}
  - on: azurerm_mysql_flexible_server
    unless: {public_network_access: Disabled, delegated_subnet_id: "?*"}
    ports: [tcp/3306]
    allowed: [[<azurerm_mysql_flexible_server_firewall_rule.server_name start_ip_address, end_ip_address]]
    closed: {}
  - on: azurerm_mssql_server
    unless: {public_network_access_enabled: "false"}
    ports: [tcp/1433]
    allowed: [[<azurerm_mssql_firewall_rule.server_id start_ip_address, end_ip_address], [<azurerm_mssql_virtual_network_rule.server_id subnet_id]]
    closed: {}
  - on: azurerm_redis_cache
    unless: {public_network_access_enabled: "false", subnet_id: "?*"}
    ports: [tcp/6380]
    allowed: [[<azurerm_redis_firewall_rule.redis_cache_name start_ip, end_ip]]
  - on: azurerm_cosmosdb_account
    unless: {public_network_access_enabled: "false"}
    ports: [tcp/443]
    allowed: [[ip_range_filter], [virtual_network_rule.id]]
    closed: {when: {is_virtual_network_filter_enabled: "true"}}
  - {on: azurerm_search_service, unless: {public_network_access_enabled: "false"}, ports: [tcp/443], allowed: [[allowed_ips]]}
  - on: azurerm_kubernetes_cluster
    unless: {private_cluster_enabled: "true"}
    ports: [tcp/443]
    allowed: [[api_server_access_profile.authorized_ip_ranges]]
  - on: azurerm_linux_web_app, azurerm_windows_web_app, azurerm_linux_function_app, azurerm_windows_function_app, azurerm_function_app_flex_consumption
    unless: {public_network_access_enabled: "false"}
    ports: [tcp/443]
    each: site_config.ip_restriction
    deny: {when: {action: Deny}}
    allowed: [[ip_address], [service_tag], [virtual_network_subnet_id]]
    closed: {when: {site_config.ip_restriction_default_action: Deny}}
  - on: azurerm_container_app
    when: {ingress.external_enabled: "true"}
    unless: {container_app_environment_id internal_load_balancer_enabled: "true"}
    ports: [tcp/443]
    each: ingress.ip_security_restriction
    deny: {when: {action: Deny}}
    allowed: [[ip_address_range]]
  - {on: azurerm_container_group, when: {ip_address_type: "Public, "}, listens: [{each: container.ports, protocol: protocol, port_ranges: [port]}]}
  - {on: azurerm_api_management, unless: {virtual_network_type: Internal, public_network_access_enabled: "false"}, ports: [tcp/443]}
  - {on: "azurerm_static_web_app", unless: {public_network_access_enabled: "false"}, ports: [tcp/443]}
  - {on: "azurerm_cdn_frontdoor_profile, azurerm_frontdoor, azurerm_cdn_profile", ports: [tcp/80, tcp/443]}
  - on: azurerm_lb_rule, azurerm_lb_nat_rule
    of: loadbalancer_id
    when: {loadbalancer_id frontend_ip_configuration.public_ip_address_id: "?*"}
    listens: [{protocol: protocol, port_ranges: [frontend_port]}]
  - on: azurerm_storage_account
    unless: {public_network_access_enabled: "false"}
    ports: [tcp/443]
    allowed:
      - [network_rules.ip_rules]
      - [network_rules.virtual_network_subnet_ids]
      - [<azurerm_storage_account_network_rules.storage_account_id ip_rules]
      - [<azurerm_storage_account_network_rules.storage_account_id virtual_network_subnet_ids]
    closed: {}
    open: {unless: {network_rules.default_action: Deny, <azurerm_storage_account_network_rules.storage_account_id default_action: Deny}}
    own: true
  - on: azurerm_key_vault
    unless: {public_network_access_enabled: "false"}
    ports: [tcp/443]
    allowed: [[network_acls.ip_rules], [network_acls.virtual_network_subnet_ids]]
    closed: {}
    open: {unless: {network_acls.default_action: Deny}}
    own: true
  - on: azurerm_cognitive_account
    unless: {public_network_access_enabled: "false"}
    ports: [tcp/443]
    allowed: [[network_acls.ip_rules], [network_acls.virtual_network_rules.subnet_id]]
    closed: {}
    open: {unless: {network_acls.default_action: Deny}}
    own: true
  - on: azurerm_container_registry
    unless: {public_network_access_enabled: "false"}
    ports: [tcp/443]
    allowed: [[network_rule_set.ip_rule.ip_range]]
    closed: {}
    open: {unless: {network_rule_set.default_action: Deny}}
    own: true
  - on: azurerm_servicebus_namespace
    unless: {public_network_access_enabled: "false"}
    ports: [tcp/443, tcp/5671]
    allowed: [[network_rule_set.ip_rules], [network_rule_set.network_rules.subnet_id]]
    closed: {}
    open: {unless: {network_rule_set.default_action: Deny}}
    own: true
  - on: azurerm_eventhub_namespace
    unless: {public_network_access_enabled: "false"}
    ports: [tcp/443, tcp/5671]
    allowed: [[network_rulesets.ip_rule.ip_mask], [network_rulesets.virtual_network_rule.subnet_id]]
    closed: {}
    open: {unless: {network_rulesets.default_action: Deny}}
    own: true

rules:
  - &rule
    on: azurerm_network_security_rule
    of: network_security_group_name
    egress: {when: {direction: Outbound}}
    deny: {when: {access: Deny}}
    priority: priority
    protocol: protocol
    port_ranges: [destination_port_range, destination_port_ranges]
    source: {ranges: [source_address_prefix, source_address_prefixes], groups: [source_application_security_group_ids]}
    destination: {ranges: [destination_address_prefix, destination_address_prefixes], groups: [destination_application_security_group_ids]}
  - {<<: *rule, on: azurerm_network_security_group, each: security_rule, of: ""}
