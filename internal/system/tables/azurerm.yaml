places:
  remote_virtual_network_id: network

services:
  outside:
    azurerm_resource_group: {is: scope, title: Resource group, icon: folder, values: ["{location}"]}
    azurerm_local_network_gateway: {title: Local network gateway, icon: router, at: outside, values: ["{address_space}"]}
  network:
    azurerm_virtual_network: {is: network, title: Virtual network, values: ["{address_space}"], inline: {subnet: azurerm_subnet}}
    azurerm_subnet: {is: subnet, values: ["{address_prefixes}"]}
    azurerm_nat_gateway: {title: NAT gateway, icon: arrow-right-left, at: gateway, exit: nat}
    azurerm_virtual_network_gateway: {title: Network gateway, icon: shield-check, at: gateway, values: ["{type}", "{sku}"]}
    azurerm_vpn_gateway: {title: VPN gateway, icon: shield-check, at: gateway}
    azurerm_express_route_circuit: {title: ExpressRoute circuit, icon: cable, at: outside}
    azurerm_virtual_hub: {title: Virtual hub, icon: waypoints, at: outside, values: ["{address_prefix}"]}
    azurerm_bastion_host: {title: Bastion, icon: door-open, at: gateway, values: ["{sku}"], listens: ["443"]}
    azurerm_private_endpoint: {title: Private endpoint, icon: plug, values: ["{private_service_connection.subresource_names}"], minor: true, forwards: true}
    azurerm_lb: {title: Load balancer, icon: network, values: ["{sku}"], identity: [frontend_ip_configuration.private_ip_address], called: [address, loadbalancer], forwards: true}
    azurerm_application_gateway: {title: Application gateway, icon: network, at: gateway, values: ["{sku.name}"], forwards: true}
    azurerm_cdn_frontdoor_profile, azurerm_frontdoor: {title: Front Door, icon: earth, at: outside}
    azurerm_cdn_profile: {title: CDN, icon: earth, at: outside}
    azurerm_traffic_manager_profile: {title: Traffic Manager, icon: signpost, at: outside}
    azurerm_api_management: {title: API Management, icon: webhook, values: ["{sku_name}"]}
    azurerm_dns_zone: {title: DNS zone, icon: signpost, at: outside, values: ["{name}"], minor: true}
    azurerm_private_dns_zone: {title: Private DNS zone, icon: signpost, values: ["{name}"], minor: true}
    azurerm_private_dns_resolver: {title: DNS resolver, icon: signpost}
  compute:
    azurerm_linux_virtual_machine, azurerm_windows_virtual_machine, azurerm_virtual_machine: {title: Virtual machine, icon: server, values: ["{size}", "{vm_size}"]}
    azurerm_*virtual_machine_scale_set: {title: Scale set, icon: server, values: ["{instances} × {sku}"]}
    azurerm_kubernetes_cluster:
      is: cluster
      title: AKS cluster
      icon: ship-wheel
      values: ["v{kubernetes_version}", "{default_node_pool.vm_size}"]
      members: [<azurerm_kubernetes_cluster_node_pool.kubernetes_cluster_id]
    azurerm_kubernetes_cluster_node_pool: {title: Node pool, icon: server, values: ["{vm_size}"]}
    azurerm_container_app_environment: {is: cluster, title: Container Apps environment, icon: boxes, members: [<azurerm_container_app.container_app_environment_id, <azurerm_container_app_job.container_app_environment_id]}
    azurerm_container_app: {title: Container app, icon: container}
    azurerm_container_app_job: {title: Container app job, icon: container}
    azurerm_container_group: {title: Container instance, icon: container}
    azurerm_container_registry: {title: Container registry, icon: package, values: ["{sku}"], minor: true}
    azurerm_linux_web_app, azurerm_windows_web_app, azurerm_app_service: {title: Web app, icon: app-window, values: ["{service_plan_id sku_name}"]}
    azurerm_static_web_app: {title: Static web app, icon: app-window}
    azurerm_linux_function_app, azurerm_windows_function_app, azurerm_function_app, azurerm_function_app_flex_consumption: {title: Function app, icon: square-function}
    azurerm_cognitive_account: {title: AI service, icon: sparkles, values: ["{kind}"]}
    azurerm_databricks_workspace: {title: Databricks, icon: boxes}
  database:
    azurerm_mssql_server: {title: SQL server, icon: database}
    azurerm_mssql_managed_instance: {title: SQL managed instance, icon: database, values: ["{sku_name}"]}
    azurerm_postgresql_flexible_server, azurerm_postgresql_server: {title: PostgreSQL, icon: database, values: ["{version}", "{sku_name}"]}
    azurerm_mysql_flexible_server: {title: MySQL, icon: database, values: ["{version}", "{sku_name}"]}
    azurerm_cosmosdb_account: {title: Cosmos DB, icon: table, ignore: [virtual_network_rule]}
    azurerm_redis_cache: {title: Redis cache, icon: database-zap, values: ["{sku_name}"]}
    azurerm_search_service: {title: AI Search, icon: search}
    azurerm_synapse_workspace: {title: Synapse, icon: warehouse}
    azurerm_data_factory: {title: Data Factory, icon: workflow}
  storage:
    azurerm_storage_account: {title: Storage account, icon: archive, values: ["{account_replication_type}"], ignore: [network_rules]}
    azurerm_recovery_services_vault: {title: Recovery vault, icon: archive, minor: true}
    azurerm_log_analytics_workspace: {title: Log Analytics, icon: scroll-text, aside: Monitoring}
  messaging:
    azurerm_servicebus_namespace: {title: Service Bus, icon: list-ordered, values: ["{sku}"], ignore: [network_rule_set]}
    azurerm_eventhub_namespace: {title: Event Hubs, icon: activity, values: ["{sku}"], ignore: [network_rulesets]}
    azurerm_eventgrid_topic, azurerm_eventgrid_system_topic: {title: Event Grid topic, icon: megaphone}
    azurerm_stream_analytics_job: {title: Stream Analytics, icon: activity}
    azurerm_iothub: {title: IoT Hub, icon: router}
    azurerm_signalr_service, azurerm_web_pubsub: {title: SignalR, icon: megaphone}
    azurerm_communication_service: {title: Communication Services, icon: mail}
    azurerm_logic_app_workflow: {title: Logic app, icon: workflow}
  security:
    azurerm_firewall: {title: Firewall, icon: brick-wall, at: gateway, values: ["{sku_tier}"]}
    azurerm_app_configuration: {title: App Configuration, icon: settings, minor: true}
    azurerm_key_vault: {title: Key vault, icon: key-round, ignore: [network_acls]}

support:
  IAM:
    azurerm_user_assigned_identity: {badge: identity}
    azurerm_role_assignment: {owner: [scope]}
    azurerm_role_definition, azurerm_federated_identity_credential, azurerm_management_lock, azurerm_*policy_assignment, azurerm_policy_*: {}
  Firewall:
    azurerm_network_security_group: {badge: security group, ignore: [security_rule]}
    azurerm_network_security_rule: {owner: [network_security_group_name], ignore: [source_application_security_group_ids, destination_application_security_group_ids]}
    azurerm_application_security_group, azurerm_ip_group, azurerm_network_ddos_protection_plan, azurerm_network_watcher*: {}
    azurerm_firewall_policy, azurerm_web_application_firewall_policy: {badge: policy}
    azurerm_firewall_*: {owner: [firewall_policy_id, azure_firewall_name]}
    azurerm_subnet_*_association: {owner: [subnet_id]}
    azurerm_network_interface_*_association: {owner: [network_interface_id]}
  Routing:
    azurerm_route_table: {owner: [<azurerm_subnet_route_table_association.route_table_id]}
    azurerm_route: {owner: [route_table_name]}
    azurerm_virtual_network_peering: {owner: [virtual_network_name]}
    azurerm_virtual_network_gateway_connection: {owner: [virtual_network_gateway_id], badge: connection}
    azurerm_virtual_hub_connection: {owner: [virtual_hub_id]}
    azurerm_virtual_wan: {}
    azurerm_public_ip, azurerm_public_ip_prefix: {badge: public IP}
    azurerm_network_interface: {identity: [ip_configuration.private_ip_address], called: [address]}
  Load balancing:
    azurerm_lb_*: {owner: [loadbalancer_id, backend_address_pool_id]}
    azurerm_cdn_*: {owner: [cdn_frontdoor_profile_id, cdn_frontdoor_origin_group_id, cdn_frontdoor_endpoint_id, profile_name]}
    azurerm_traffic_manager_*_endpoint: {owner: [profile_id]}
  DNS:
    azurerm_dns_*_record, azurerm_private_dns_*_record: {owner: [zone_name], badge: record}
    azurerm_private_dns_zone_virtual_network_link: {owner: [private_dns_zone_name]}
  Keys:
    azurerm_key_vault_secret: {owner: [key_vault_id], badge: secret, ignore: [value]}
    azurerm_key_vault_*: {owner: [key_vault_id]}
    azurerm_ssh_public_key, azurerm_disk_encryption_set: {}
  Compute settings:
    azurerm_service_plan, azurerm_app_service_plan, azurerm_availability_set, azurerm_proximity_placement_group: {}
    azurerm_cognitive_deployment: {owner: [cognitive_account_id], badge: model}
    azurerm_managed_disk: {badge: disk}
    azurerm_virtual_machine_*: {owner: [virtual_machine_id, virtual_machine_scale_set_id]}
    azurerm_app_service_*: {owner: [app_service_id, app_id, app_service_name]}
  Database settings:
    azurerm_mssql_database, azurerm_*_flexible_server_database, azurerm_mysql_flexible_database: {owner: [server_id, server_name], badge: database}
    azurerm_mssql_*: {owner: [server_id, database_id], ignore: [subnet_id]}
    azurerm_cosmosdb_*: {owner: [account_name]}
  Storage settings:
    azurerm_storage_container: {owner: [storage_account_id, storage_account_name], badge: container}
    azurerm_storage_account_network_rules: {owner: [storage_account_id], ignore: [virtual_network_subnet_ids]}
    azurerm_storage_*: {owner: [storage_account_id, storage_account_name]}
  Messaging settings:
    azurerm_servicebus_queue: {owner: [namespace_id], badge: queue}
    azurerm_servicebus_topic: {owner: [namespace_id], badge: topic}
    azurerm_servicebus_*: {owner: [namespace_id, topic_id, queue_id, subscription_id]}
    azurerm_eventhub_*: {owner: [eventhub_name, namespace_name]}
    azurerm_eventgrid_*event_subscription: {owner: [system_topic, scope]}
    azurerm_stream_analytics_*: {owner: [stream_analytics_job_name, stream_analytics_job_id]}
    azurerm_eventhub: {owner: [namespace_id, namespace_name], badge: hub}
  Monitoring:
    azurerm_application_insights: {badge: App Insights}
    azurerm_monitor_diagnostic_setting, azurerm_monitor_autoscale_setting: {owner: [target_resource_id], ignore: [log_analytics_workspace_id]}
    azurerm_monitor_*, azurerm_log_analytics_*: {}

arrows:
  - {on: azurerm_virtual_network_peering, kind: peering, from: [virtual_network_name], to: [remote_virtual_network_id], both: true}
  - {on: azurerm_virtual_hub_connection, kind: peering, from: [virtual_hub_id], to: [remote_virtual_network_id], both: true}
  - on: azurerm_virtual_network_gateway_connection
    kind: peering
    from: [local_network_gateway_id, peer_virtual_network_gateway_id, express_route_circuit_id]
    to: [virtual_network_gateway_id]
    both: true
    label: ["{type}"]
  - on: azurerm_route
    kind: route
    from: [route_table_name <azurerm_subnet_route_table_association.route_table_id subnet_id]
    to: [next_hop_in_ip_address]
    unless: {next_hop_type: "None, VnetLocal, Internet"}
    label: ["{address_prefix}"]
  - on: azurerm_route_table
    each: route
    kind: route
    from: [<azurerm_subnet_route_table_association.route_table_id subnet_id]
    to: [route.next_hop_in_ip_address]
    unless: {route.next_hop_type: "None, VnetLocal, Internet"}
    label: ["{route.address_prefix}"]
  - {on: azurerm_route, kind: route, from: [route_table_name <azurerm_subnet_route_table_association.route_table_id subnet_id], to: [internet], when: {next_hop_type: Internet}, label: ["{address_prefix}"]}
  - {on: azurerm_route_table, each: route, kind: route, from: [<azurerm_subnet_route_table_association.route_table_id subnet_id], to: [internet], when: {route.next_hop_type: Internet}, label: ["{route.address_prefix}"]}
  - {on: azurerm_subnet_nat_gateway_association, kind: route, from: [subnet_id], to: [nat_gateway_id]}

  - {on: azurerm_firewall, kind: traffic, from: [.], to: [internet], when: {ip_configuration.public_ip_address_id: "*"}}
  - {on: azurerm_cdn_frontdoor_origin, kind: traffic, from: [.], to: [host_name], hosts: true}
  - {on: azurerm_application_gateway, kind: traffic, from: [.], to: [backend_address_pool], label: [":{backend_http_settings.port}"]}
  - on: azurerm_network_interface_backend_address_pool_association, azurerm_network_interface_application_gateway_backend_address_pool_association
    kind: traffic
    from: [backend_address_pool_id]
    to: [network_interface_id]
    label: [":{backend_address_pool_id <azurerm_lb_rule.backend_address_pool_ids backend_port}", ":{backend_address_pool_id backend_http_settings.port}"]
  - on: azurerm_*virtual_machine_scale_set
    kind: traffic
    from: [network_interface.ip_configuration.load_balancer_backend_address_pool_ids, network_interface.ip_configuration.application_gateway_backend_address_pool_ids]
    to: [.]
    label:
      - ":{network_interface.ip_configuration.load_balancer_backend_address_pool_ids <azurerm_lb_rule.backend_address_pool_ids backend_port}"
      - ":{network_interface.ip_configuration.application_gateway_backend_address_pool_ids backend_http_settings.port}"
  - on: azurerm_virtual_machine_scale_set
    kind: traffic
    from: [network_profile.ip_configuration.load_balancer_backend_address_pool_ids, network_profile.ip_configuration.application_gateway_backend_address_pool_ids]
    to: [.]
    label: [":{network_profile.ip_configuration.load_balancer_backend_address_pool_ids <azurerm_lb_rule.backend_address_pool_ids backend_port}"]
  - {on: azurerm_private_endpoint, kind: traffic, from: [.], to: [private_service_connection.private_connection_resource_id]}

  - {on: azurerm_eventgrid_system_topic, kind: flow, from: [source_arm_resource_id], to: [.]}
  - on: azurerm_eventgrid_*event_subscription
    kind: flow
    from: [system_topic, scope]
    to:
      - azure_function_endpoint.function_id
      - webhook_endpoint.url
      - eventhub_endpoint_id
      - service_bus_queue_endpoint_id
      - service_bus_topic_endpoint_id
      - storage_queue_endpoint.storage_account_id
  - {on: azurerm_eventgrid_*event_subscription, kind: flow, from: [system_topic, scope], to: [storage_blob_dead_letter_destination.storage_account_id], label: [failures]}
  - {on: azurerm_eventhub, kind: flow, from: [.], to: [capture_description.destination.storage_account_id]}
  - {on: azurerm_stream_analytics_stream_input_*, kind: flow, from: [eventhub_name, iothub_namespace, storage_account_name], to: [.]}
  - {on: azurerm_stream_analytics_output_*, kind: flow, from: [.], to: [eventhub_name, storage_account_name, queue_name, topic_name, server, function_app, cosmosdb_sql_database_id]}
  - {on: azurerm_iothub, kind: flow, from: [.], to: [endpoint.connection_string, endpoint.endpoint_uri]}
  - {on: azurerm_iothub_endpoint_*, kind: flow, from: [iothub_id], to: [connection_string, endpoint_uri]}
  - {on: azurerm_api_management_backend, kind: flow, from: [api_management_name], to: [url, resource_id]}
  - {on: azurerm_api_management_api, kind: flow, from: [api_management_name], to: [service_url]}

  - {on: azurerm_private_dns_zone_virtual_network_link, kind: uses, from: [private_dns_zone_name], to: [virtual_network_id]}

data:
  database: >-
    azurerm_mssql_server, azurerm_mssql_database, azurerm_mssql_managed_instance, azurerm_mssql_managed_database,
    azurerm_postgresql_server, azurerm_postgresql_database, azurerm_postgresql_flexible_server, azurerm_postgresql_flexible_server_database,
    azurerm_mysql_flexible_server, azurerm_mysql_flexible_database, azurerm_cosmosdb_account, azurerm_cosmosdb_*_database,
    azurerm_cosmosdb_cassandra_keyspace, azurerm_cosmosdb_postgresql_cluster, azurerm_mongo_cluster, azurerm_kusto_cluster,
    azurerm_kusto_database, azurerm_synapse_sql_pool
  table: >-
    azurerm_storage_table, azurerm_cosmosdb_table, azurerm_cosmosdb_cassandra_table, azurerm_cosmosdb_sql_container,
    azurerm_cosmosdb_mongo_collection, azurerm_cosmosdb_gremlin_graph
  cache: azurerm_redis_cache
  search service: azurerm_search_service
  disk: azurerm_managed_disk
  storage account: azurerm_storage_account
  container: azurerm_storage_container
  file system: azurerm_storage_share, azurerm_storage_data_lake_gen2_filesystem, azurerm_netapp_volume, azurerm_managed_lustre_file_system
  queue: azurerm_storage_queue, azurerm_servicebus_queue
  subscription: azurerm_servicebus_subscription
  namespace: azurerm_servicebus_namespace, azurerm_eventhub_namespace
  stream: azurerm_eventhub
  key: azurerm_key_vault_key, azurerm_key_vault_managed_hardware_security_module
  vault: azurerm_key_vault, azurerm_recovery_services_vault, azurerm_data_protection_backup_vault
  registry: azurerm_container_registry
  workspace: azurerm_log_analytics_workspace, azurerm_monitor_workspace
  snapshot: azurerm_snapshot, azurerm_netapp_snapshot

shows:
  azurerm_*:
    [location, zone, zones, sku, sku_name, sku_tier, sku.name, sku.tier, vm_size, storage_account_type, address_space, address_prefix,
    address_prefixes, min_tls_version, minimum_tls_version, network_rules.ip_rules, network_acls.ip_rules, start_ip_address, end_ip_address]
  azurerm_*virtual_machine, azurerm_*virtual_machine_scale_set:
    [os_disk.storage_account_type, source_image_reference.offer, source_image_reference.sku, source_image_reference.version]
  azurerm_kubernetes_cluster: [default_node_pool.orchestrator_version, default_node_pool.os_sku, api_server_access_profile.authorized_ip_ranges]
  azurerm_kubernetes_cluster_node_pool: [orchestrator_version, os_sku]
  azurerm_network_security_rule:
    [protocol, source_address_prefix, source_address_prefixes, destination_address_prefix, destination_address_prefixes,
    destination_port_range, destination_port_ranges]
  azurerm_network_security_group:
    [security_rule.protocol, security_rule.source_address_prefix, security_rule.source_address_prefixes,
    security_rule.destination_port_range, security_rule.destination_port_ranges]
  azurerm_storage_account: [account_tier, account_kind, access_tier]
  azurerm_storage_account_network_rules: [ip_rules]
  azurerm_mssql_server: [version]
  azurerm_redis_cache: [redis_version]
  azurerm_container_app: [template.container.image, template.container.memory]
  azurerm_container_group: [container.image]
  azurerm_*_web_app, azurerm_*_function_app:
    [site_config.application_stack.dotnet_version, site_config.application_stack.java_version, site_config.application_stack.node_version,
    site_config.application_stack.python_version, site_config.application_stack.docker_image_name]

inert: >-
  description, tags_all, timeouts, deletion_protection*, *retention*, *maintenance*, *backup*, *timeout*, *monitoring*, *logging*, *_version,
  tags, size, vm_size, os_disk, source_image_*, custom_data, user_data, app_settings, *_count, storage_mb, sku_name

scopes:
  subscription: [subscription_id]

import_ids:
  azurerm_resource_group, azurerm_storage_account, azurerm_key_vault, azurerm_virtual_network, azurerm_subnet: "/subscriptions/*/{name}"
  azurerm_managed_disk, azurerm_public_ip, azurerm_network_security_group, azurerm_network_interface: "/subscriptions/*/{name}"
  azurerm_kubernetes_cluster, azurerm_postgresql_flexible_server, azurerm_linux_virtual_machine: "/subscriptions/*/{name}"

names:
  azurerm_storage_account, azurerm_key_vault, azurerm_container_registry, azurerm_cosmosdb_account, azurerm_redis_cache, azurerm_search_service: {key: [name]}
  azurerm_mssql_server, azurerm_postgresql_flexible_server, azurerm_mysql_flexible_server, azurerm_api_management, azurerm_servicebus_namespace: {key: [name]}
  azurerm_eventhub_namespace: {key: [name], as: azurerm_servicebus_namespace}
  azurerm_linux_web_app, azurerm_windows_web_app, azurerm_linux_function_app, azurerm_windows_function_app:
    {key: [resource_group_name, name], in: [subscription], as: azurerm_linux_web_app}
  azurerm_resource_group: {key: [name], in: [subscription]}
  azurerm_virtual_network, azurerm_network_security_group, azurerm_route_table, azurerm_public_ip, azurerm_network_interface, azurerm_nat_gateway:
    {key: [resource_group_name, name], in: [subscription]}
  azurerm_lb, azurerm_application_gateway, azurerm_firewall, azurerm_private_endpoint, azurerm_dns_zone, azurerm_private_dns_zone:
    {key: [resource_group_name, name], in: [subscription]}
  azurerm_kubernetes_cluster, azurerm_managed_disk, azurerm_service_plan, azurerm_container_app, azurerm_container_app_environment:
    {key: [resource_group_name, name], in: [subscription]}
  azurerm_user_assigned_identity, azurerm_log_analytics_workspace, azurerm_application_insights, azurerm_recovery_services_vault:
    {key: [resource_group_name, name], in: [subscription]}
  azurerm_linux_virtual_machine, azurerm_windows_virtual_machine, azurerm_virtual_machine:
    {key: [resource_group_name, name], in: [subscription], as: azurerm_virtual_machine}
  azurerm_subnet, azurerm_virtual_network_peering: {key: [resource_group_name, virtual_network_name, name], in: [subscription]}
  azurerm_network_security_rule:
    key: [resource_group_name, network_security_group_name, name]
    or: [resource_group_name, network_security_group_name, direction, priority]
    in: [subscription]
  azurerm_route: {key: [resource_group_name, route_table_name, name], in: [subscription]}
  azurerm_dns_*_record: {key: [resource_group_name, zone_name, name], in: [subscription]}
  azurerm_private_dns_*_record: {key: [resource_group_name, zone_name, name], in: [subscription]}
  azurerm_private_dns_zone_virtual_network_link: {key: [resource_group_name, private_dns_zone_name, name], in: [subscription]}
  azurerm_kubernetes_cluster_node_pool: {key: [kubernetes_cluster_id, name]}
  azurerm_key_vault_secret, azurerm_key_vault_key, azurerm_key_vault_certificate: {key: [key_vault_id, name]}
  azurerm_key_vault_access_policy: {key: [key_vault_id, object_id], within: [application_id]}
  azurerm_storage_container, azurerm_storage_share: {key: [name], within: [storage_account_id, storage_account_name]}
  azurerm_mssql_database, azurerm_postgresql_flexible_server_database: {key: [server_id, name]}
  azurerm_role_assignment: {key: [scope, principal_id, role_definition_name], within: [condition]}
  azurerm_subnet_network_security_group_association, azurerm_subnet_route_table_association, azurerm_subnet_nat_gateway_association: {key: [subnet_id]}

ranges:
  azurerm_subnet: {key: [resource_group_name, virtual_network_name], in: [subscription], addresses: [address_prefixes]}

controls:
  the group's rules:
    azurerm_network_security_group: {key: [resource_group_name, name], inline: security_rule, in: [subscription]}
    azurerm_network_security_rule: {key: [resource_group_name, network_security_group_name], part: true, in: [subscription]}
  the network's subnets:
    azurerm_virtual_network: {key: [resource_group_name, name], inline: subnet, in: [subscription]}
    azurerm_subnet: {key: [resource_group_name, virtual_network_name], part: true, in: [subscription]}
  the table's routes:
    azurerm_route_table: {key: [resource_group_name, name], inline: route, in: [subscription]}
    azurerm_route: {key: [resource_group_name, route_table_name], part: true, in: [subscription]}
  the vault's access policies:
    azurerm_key_vault: {key: [id], inline: access_policy}
    azurerm_key_vault_access_policy: {key: [key_vault_id], part: true}
  the account's network rules:
    azurerm_storage_account: {key: [id], inline: network_rules}
    azurerm_storage_account_network_rules: {key: [storage_account_id]}
  the account's lifecycle rules:
    azurerm_storage_management_policy: {key: [storage_account_id]}
