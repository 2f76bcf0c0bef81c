groups: aws_security_group, aws_default_security_group, aws_vpc, aws_default_vpc, aws_eks_cluster
default_groups: aws_default_security_group
defaults: aws_default_vpc, aws_default_subnet
parts: >-
  aws_*_subnet_group, aws_launch_template, aws_launch_configuration, aws_network_interface*, aws_eip*, aws_lb_listener,
  aws_rds_cluster_instance, aws_efs_mount_target, aws_ec2_client_vpn_network_association, aws_vpc_endpoint_security_group_association,
  aws_ec2_managed_prefix_list_entry, aws_network_acl_association, aws_*route_table_association, aws_internet_gateway
unmodelled: aws_networkfirewall_firewall, aws_networkfirewall_rule_group, aws_vpc_block_public_access_options, aws_ec2_client_vpn_authorization_rule

ranges:
  aws_vpc, aws_subnet: [cidr_block]
  aws_ec2_managed_prefix_list: [entry.cidr, <aws_ec2_managed_prefix_list_entry.prefix_list_id cidr]

subnet_filters:
  - <aws_network_acl.subnet_ids
  - <aws_network_acl_association.subnet_id network_acl_id
  - vpc_id <aws_default_network_acl.default_network_acl_id

hosts:
  aws_instance, aws_spot_instance_request:
    subnets: [subnet_id, network_interface.network_interface_id subnet_id, launch_template network_interfaces.subnet_id]
    addresses: [private_ip]
    groups:
      - vpc_security_group_ids
      - security_groups
      - network_interface.network_interface_id security_groups
      - <aws_network_interface_sg_attachment.network_interface_id security_group_id
    else_groups: [launch_template vpc_security_group_ids, launch_template network_interfaces.security_groups]
    parts: [network_interface.network_interface_id]
    public:
      - when: {associate_public_ip_address: "true"}
      - when: {launch_template network_interfaces.associate_public_ip_address: "true"}
      - when: {<aws_eip.instance: "?*"}
      - when: {<aws_eip_association.instance_id: "?*"}
      - when: {network_interface.network_interface_id <aws_eip.network_interface: "?*"}
      - when: {network_interface.network_interface_id <aws_eip_association.network_interface_id: "?*"}
      - when: {ipv6_address_count: "[1-9]*"}
      - {unless: {associate_public_ip_address: "false"}, subnet: {when: {map_public_ip_on_launch: "true"}}}
      - subnet: {when: {assign_ipv6_address_on_creation: "true"}}
  aws_autoscaling_group:
    subnets: [vpc_zone_identifier]
    groups:
      - launch_template vpc_security_group_ids
      - launch_template network_interfaces.security_groups
      - mixed_instances_policy.launch_template vpc_security_group_ids
      - mixed_instances_policy.launch_template network_interfaces.security_groups
      - launch_configuration security_groups
    public:
      - when: {launch_template network_interfaces.associate_public_ip_address: "true"}
      - when: {mixed_instances_policy.launch_template network_interfaces.associate_public_ip_address: "true"}
      - when: {launch_configuration associate_public_ip_address: "true"}
      - unless: {launch_template network_interfaces.associate_public_ip_address: "false", launch_configuration associate_public_ip_address: "false"}
        subnet: {when: {map_public_ip_on_launch: "true"}}
  aws_ecs_service, aws_ecs_task_set:
    when: {network_configuration: "?*"}
    subnets: [network_configuration.subnets]
    groups: [network_configuration.security_groups]
    public: [when: {network_configuration.assign_public_ip: "true"}]
  aws_eks_cluster:
    subnets: [vpc_config.subnet_ids]
    groups: [vpc_config.security_group_ids]
    own_group: true
  aws_eks_node_group:
    subnets: [subnet_ids]
    groups: [launch_template vpc_security_group_ids, launch_template network_interfaces.security_groups]
    else_groups: [cluster_name]
    public:
      - when: {launch_template network_interfaces.associate_public_ip_address: "true"}
      - {unless: {launch_template network_interfaces.associate_public_ip_address: "false"}, subnet: {when: {map_public_ip_on_launch: "true"}}}
  aws_eks_fargate_profile: {subnets: [subnet_ids], groups: [cluster_name]}
  aws_lambda_function:
    when: {vpc_config.subnet_ids: "?*"}
    only: out
    subnets: [vpc_config.subnet_ids]
    groups: [vpc_config.security_group_ids]
  aws_codebuild_project: {when: {vpc_config: "?*"}, only: out, subnets: [vpc_config.subnets], groups: [vpc_config.security_group_ids]}
  aws_batch_compute_environment: {when: {compute_resources: "?*"}, only: out, subnets: [compute_resources.subnets], groups: [compute_resources.security_group_ids]}
  aws_apprunner_vpc_connector: {only: out, subnets: [subnets], groups: [security_groups]}
  aws_apigatewayv2_vpc_link, aws_quicksight_vpc_connection: {only: out, subnets: [subnet_ids], groups: [security_group_ids]}
  aws_glue_connection:
    when: {physical_connection_requirements: "?*"}
    only: out
    subnets: [physical_connection_requirements.subnet_id]
    groups: [physical_connection_requirements.security_group_id_list]
  aws_dms_replication_instance: {only: out, subnets: [replication_subnet_group_id subnet_ids], groups: [vpc_security_group_ids]}
  aws_ec2_client_vpn_endpoint:
    only: out
    subnets: [<aws_ec2_client_vpn_network_association.client_vpn_endpoint_id subnet_id]
    networks: [vpc_id]
    groups: [security_group_ids]
  aws_ec2_instance_connect_endpoint: {only: out, subnets: [subnet_id], groups: [security_group_ids]}
  aws_lb:
    unless: {load_balancer_type: gateway}
    subnets: [subnets, subnet_mapping.subnet_id]
    groups: [security_groups]
    public: [unless: {internal: "true"}]
    unfiltered: [{when: {load_balancer_type: network}, listens: [{at: <aws_lb_listener.load_balancer_arn, protocol: protocol, from: port, to: port}]}]
  aws_elb: {subnets: [subnets], groups: [security_groups], public: [unless: {internal: "true"}]}
  aws_db_instance:
    only: in
    subnets: [db_subnet_group_name subnet_ids, replicate_source_db db_subnet_group_name subnet_ids]
    groups: [vpc_security_group_ids]
    public: [when: {publicly_accessible: "true"}]
  aws_rds_cluster:
    only: in
    subnets: [db_subnet_group_name subnet_ids]
    groups: [vpc_security_group_ids]
    public: [when: {<aws_rds_cluster_instance.cluster_identifier publicly_accessible: "true"}]
  aws_db_proxy: {subnets: [vpc_subnet_ids], groups: [vpc_security_group_ids]}
  aws_docdb_cluster: {only: in, subnets: [db_subnet_group_name subnet_ids], groups: [vpc_security_group_ids]}
  aws_neptune_cluster: {only: in, subnets: [neptune_subnet_group_name subnet_ids], groups: [vpc_security_group_ids]}
  aws_redshift_cluster:
    only: in
    subnets: [cluster_subnet_group_name subnet_ids]
    groups: [vpc_security_group_ids]
    public: [when: {publicly_accessible: "true"}]
  aws_redshiftserverless_workgroup: {only: in, subnets: [subnet_ids], groups: [security_group_ids], public: [when: {publicly_accessible: "true"}]}
  aws_elasticache_cluster: {unless: {replication_group_id: "?*"}, only: in, subnets: [subnet_group_name subnet_ids], groups: [security_group_ids]}
  aws_elasticache_replication_group, aws_memorydb_cluster: {only: in, subnets: [subnet_group_name subnet_ids], groups: [security_group_ids]}
  aws_elasticache_serverless_cache: {only: in, subnets: [subnet_ids], groups: [security_group_ids]}
  aws_opensearch_domain, aws_elasticsearch_domain:
    when: {vpc_options: "?*"}
    only: in
    subnets: [vpc_options.subnet_ids]
    groups: [vpc_options.security_group_ids]
  aws_opensearch_vpc_endpoint, aws_elasticsearch_vpc_endpoint: {only: in, subnets: [vpc_options.subnet_ids], groups: [vpc_options.security_group_ids]}
  aws_efs_file_system:
    when: {<aws_efs_mount_target.file_system_id: "?*"}
    only: in
    subnets: [<aws_efs_mount_target.file_system_id subnet_id]
    groups: [<aws_efs_mount_target.file_system_id security_groups]
  aws_fsx_*_file_system: {only: in, subnets: [subnet_ids], groups: [security_group_ids]}
  aws_mq_broker: {unless: {publicly_accessible: "true"}, only: in, subnets: [subnet_ids], groups: [security_groups]}
  aws_msk_cluster:
    only: in
    subnets: [broker_node_group_info.client_subnets]
    groups: [broker_node_group_info.security_groups]
    public: [when: {broker_node_group_info.connectivity_info.public_access.type: SERVICE_PROVIDED_EIPS}]
  aws_vpc_endpoint:
    when: {vpc_endpoint_type: Interface}
    only: in
    subnets: [subnet_ids]
    networks: [vpc_id]
    groups: [security_group_ids, <aws_vpc_endpoint_security_group_association.vpc_endpoint_id security_group_id]
  aws_route53_resolver_endpoint: {subnets: [ip_address.subnet_id], groups: [security_group_ids]}

endpoints:
  - {on: aws_eks_cluster, unless: {vpc_config.endpoint_public_access: "false"}, ports: [tcp/443], allowed: [[vpc_config.public_access_cidrs]]}
  - {on: "aws_opensearch_domain, aws_elasticsearch_domain", unless: {vpc_options: "?*"}, ports: [tcp/443]}
  - {on: aws_mq_broker, when: {publicly_accessible: "true"}, ports: [tcp/443, tcp/5671]}
  - {on: aws_cloudfront_distribution, unless: {enabled: "false"}, ports: [tcp/80, tcp/443]}
  - {on: aws_apigatewayv2_api, ports: [tcp/443]}
  - {on: aws_api_gateway_rest_api, unless: {endpoint_configuration.types: PRIVATE}, ports: [tcp/443]}
  - {on: aws_appsync_graphql_api, unless: {visibility: PRIVATE}, ports: [tcp/443]}
  - {on: aws_apprunner_service, unless: {network_configuration.ingress_configuration.is_publicly_accessible: "false"}, ports: [tcp/443]}
  - {on: aws_lambda_function_url, of: function_name, when: {authorization_type: NONE}, ports: [tcp/443]}
  - {on: aws_lambda_function_url, of: function_name, unless: {authorization_type: NONE}, ports: [tcp/443], own: true}
  - {on: aws_transfer_server, unless: {endpoint_type: "VPC*"}, ports: [tcp/22]}
  - on: aws_globalaccelerator_listener
    of: accelerator_arn
    listens: [{each: port_range, protocol: protocol, from: from_port, to: to_port}]

rules:
  - &inline
    on: aws_security_group, aws_default_security_group
    each: ingress
    protocol: protocol
    from: from_port
    to: to_port
    peers: {ranges: [cidr_blocks, ipv6_cidr_blocks, prefix_list_ids], groups: [security_groups], self: self}
  - {<<: *inline, each: egress, egress: {}}
  - on: aws_security_group_rule
    of: security_group_id
    egress: {when: {type: egress}}
    protocol: protocol
    from: from_port
    to: to_port
    peers: {ranges: [cidr_blocks, ipv6_cidr_blocks, prefix_list_ids], groups: [source_security_group_id], self: self}
  - &single
    on: aws_vpc_security_group_ingress_rule
    of: security_group_id
    protocol: ip_protocol
    from: from_port
    to: to_port
    peers: {ranges: [cidr_ipv4, cidr_ipv6, prefix_list_id], groups: [referenced_security_group_id]}
  - {<<: *single, on: aws_vpc_security_group_egress_rule, egress: {}}
  - &acl
    on: aws_network_acl, aws_default_network_acl
    each: ingress
    deny: {when: {action: deny}}
    priority: rule_no
    protocol: protocol
    from: from_port
    to: to_port
    peers: {ranges: [cidr_block, ipv6_cidr_block]}
  - {<<: *acl, each: egress, egress: {}}
  - on: aws_network_acl_rule
    of: network_acl_id
    egress: {when: {egress: "true"}}
    deny: {when: {rule_action: deny}}
    priority: rule_number
    protocol: protocol
    from: from_port
    to: to_port
    peers: {ranges: [cidr_block, ipv6_cidr_block]}
