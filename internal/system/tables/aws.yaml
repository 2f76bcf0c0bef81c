aliases: {aws_alb: aws_lb}

places:
  vpc_zone_identifier: subnet
  client_subnets: subnet
  peer_vpc_id: network

written:
  aws_internet_gateway: ["igw-{id}"]
  aws_egress_only_internet_gateway: ["eigw-{id}"]
  aws_nat_gateway: ["nat-{id}"]
  aws_vpn_gateway: ["vgw-{id}"]
  aws_customer_gateway: ["cgw-{id}"]
  aws_ec2_transit_gateway: ["tgw-{id}"]
  aws_vpc_endpoint: ["vpce-{id}"]
  aws_s3_bucket: ["arn:*:s3:::{name}", "s3://{name}"]
  aws_sqs_queue: ["arn:*:sqs:{region}:{allowed_account_ids}:{name}", "https://sqs.{region}.amazonaws.com/{allowed_account_ids}/{name}"]
  aws_sns_topic: ["arn:*:sns:{region}:{allowed_account_ids}:{name}"]
  aws_dynamodb_table: ["arn:*:dynamodb:{region}:{allowed_account_ids}:table/{name}"]
  aws_kinesis_stream: ["arn:*:kinesis:{region}:{allowed_account_ids}:stream/{name}"]
  aws_kinesis_firehose_delivery_stream: ["arn:*:firehose:{region}:{allowed_account_ids}:deliverystream/{name}"]
  aws_lambda_function: ["arn:*:lambda:{region}:{allowed_account_ids}:function:{name}"]
  aws_sfn_state_machine: ["arn:*:states:{region}:{allowed_account_ids}:stateMachine:{name}"]
  aws_cloudwatch_event_bus: ["arn:*:events:{region}:{allowed_account_ids}:event-bus/{name}"]

modules:
  "*iam*, *irsa*, *role*, *oidc*": aws_iam_role
  "*security*group*": aws_security_group
  "*alarm*, *log-group*": aws_cloudwatch_metric_alarm
  "*lambda*": aws_lambda_function
  "s3*": aws_s3_bucket
  "rds*, *aurora*": aws_db_instance
  "eks": aws_eks_cluster
  "ecs*": aws_ecs_service
  "alb, elb": aws_lb
  "*vpn*": aws_ec2_client_vpn_endpoint
  "sqs*": aws_sqs_queue
  "sns*": aws_sns_topic
  "dynamodb*": aws_dynamodb_table
  "apigateway*": aws_apigatewayv2_api
  "ec2-instance, autoscaling": aws_instance
  "eventbridge": aws_cloudwatch_event_bus
  "elasticache": aws_elasticache_cluster

services:
  network:
    aws_vpc, aws_default_vpc: {is: network, title: VPC, values: ["{cidr_block}", "{region}"]}
    aws_subnet, aws_default_subnet: {is: subnet, values: ["{cidr_block}"], own_routes: [<aws_route_table_association.subnet_id]}
    aws_internet_gateway: {title: Internet gateway, icon: door-open, at: gateway, exit: internet, called: [igw]}
    aws_egress_only_internet_gateway: {title: Egress-only gateway, icon: door-open, at: gateway, exit: nat}
    aws_nat_gateway: {title: NAT gateway, icon: arrow-right-left, exit: nat, called: [nat]}
    aws_vpn_gateway: {title: VPN gateway, icon: shield-check, at: gateway}
    aws_ec2_client_vpn_endpoint: {title: Client VPN, icon: shield-check, values: ["{client_cidr_block}"]}
    aws_ec2_transit_gateway: {title: Transit gateway, icon: waypoints, at: outside, called: [tgw]}
    aws_dx_gateway: {title: Direct Connect gateway, icon: cable, at: outside}
    aws_vpc_endpoint: {title: VPC endpoint, icon: plug, ignore: [service_name], minor: true}
    aws_vpc_endpoint_service: {title: Endpoint service, icon: plug}
    aws_lb: {title: Load balancer, icon: network, values: ["{load_balancer_type}"], forwards: true, listens: ["{<aws_lb_listener.load_balancer_arn port}"]}
    aws_elb: {title: Classic load balancer, icon: network, called: [balancer], forwards: true}
    aws_api_gateway_vpc_link, aws_apigatewayv2_vpc_link: {title: VPC link, icon: plug, forwards: true}
    aws_transfer_server: {title: Transfer server, icon: folder, at: outside}
    aws_cloudfront_distribution: {title: CloudFront, icon: earth, at: outside}
    aws_globalaccelerator_accelerator: {title: Global Accelerator, icon: earth, at: outside}
    aws_api_gateway_rest_api: {title: API Gateway, icon: webhook, at: outside}
    aws_apigatewayv2_api: {title: API Gateway, icon: webhook, at: outside, values: ["{protocol_type}"]}
    aws_appsync_graphql_api: {title: AppSync API, icon: webhook, at: outside}
    aws_route53_zone: {title: DNS zone, icon: signpost, at: outside, values: ["{name}"], minor: true}
    aws_route53_resolver_endpoint: {title: DNS resolver, icon: signpost, values: ["{direction}"]}
    aws_service_discovery_http_namespace: {title: Cloud Map, icon: map-pin, values: [HTTP namespace]}
    aws_service_discovery_private_dns_namespace, aws_service_discovery_public_dns_namespace: {title: Cloud Map, icon: map-pin, values: ["{name}"]}
  outside:
    aws_customer_gateway: {title: Customer gateway, icon: router, at: outside}
  compute:
    aws_instance, aws_spot_instance_request: {title: EC2 instance, icon: server, values: ["{instance_type}"]}
    aws_autoscaling_group: {title: Auto Scaling group, icon: server, values: ["{min_size}–{max_size}", "{launch_template instance_type}"]}
    aws_ecs_cluster:
      is: cluster
      title: ECS cluster
      icon: boxes
      members: [<aws_ecs_service.cluster, <aws_ecs_cluster_capacity_providers.cluster_name capacity_providers auto_scaling_group_provider]
    aws_ecs_service: {title: ECS service, icon: container, values: ["{launch_type}"]}
    aws_eks_cluster:
      is: cluster
      title: EKS cluster
      icon: ship-wheel
      values: ["v{version}"]
      members: [<aws_eks_node_group.cluster_name, <aws_eks_fargate_profile.cluster_name]
    aws_eks_node_group: {title: Node group, icon: server, values: ["{scaling_config.min_size}–{scaling_config.max_size}", "{instance_types}"]}
    aws_eks_fargate_profile: {title: Fargate profile, icon: container}
    aws_ecr_repository: {title: ECR repository, icon: package, minor: true}
    aws_apprunner_service: {title: App Runner service, icon: container}
    aws_elastic_beanstalk_environment: {title: Elastic Beanstalk, icon: app-window}
    aws_batch_compute_environment: {title: Batch environment, icon: server}
    aws_lambda_function: {title: Lambda function, icon: square-function, values: ["{runtime}"], called: [lambda]}
    aws_batch_job_queue: {title: Batch queue, icon: list-ordered}
    aws_emr_cluster, aws_emrserverless_application: {title: EMR, icon: boxes}
    aws_sagemaker_endpoint: {title: SageMaker endpoint, icon: sparkles}
    aws_bedrockagent_agent: {title: Bedrock agent, icon: sparkles}
    aws_bedrockagent_knowledge_base: {title: Knowledge base, icon: sparkles}
    aws_amplify_app: {title: Amplify app, icon: app-window, at: outside}
    aws_cloudformation_stack: {title: CloudFormation stack, icon: layers, minor: true}
    aws_codecommit_repository: {title: CodeCommit repository, icon: package, aside: Build pipelines}
    aws_codedeploy_app: {title: CodeDeploy, icon: hammer, aside: Build pipelines}
    aws_codebuild_project: {title: CodeBuild project, icon: hammer, aside: Build pipelines}
    aws_codepipeline: {title: CodePipeline, icon: workflow, aside: Build pipelines}
  database:
    aws_db_instance: {title: RDS database, icon: database, values: ["{engine}", "{instance_class}"], called: [db], listens: ["{port}", "1433, 1521, 3306, 5432, 50000"]}
    aws_rds_cluster: {title: RDS cluster, icon: database, values: ["{engine}", "{<aws_rds_cluster_instance.cluster_identifier instance_class}"], listens: ["{port}", "3306, 5432"]}
    aws_db_proxy: {title: RDS proxy, icon: database}
    aws_docdb_cluster: {title: DocumentDB, icon: database, listens: ["{port}", "27017"]}
    aws_neptune_cluster: {title: Neptune, icon: database}
    aws_dynamodb_table: {title: DynamoDB table, icon: table}
    aws_elasticache_cluster, aws_elasticache_replication_group, aws_elasticache_serverless_cache:
      {title: ElastiCache, icon: database-zap, values: ["{engine}", "{node_type}"], listens: ["{port}", "6379, 6380, 11211"]}
    aws_memorydb_cluster: {title: MemoryDB, icon: database-zap, values: ["{node_type}"]}
    aws_redshift_cluster: {title: Redshift, icon: warehouse, values: ["{node_type}"]}
    aws_opensearch_domain, aws_elasticsearch_domain: {title: OpenSearch, icon: search, values: ["{cluster_config.instance_type}"]}
    aws_glue_catalog_database: {title: Glue database, icon: table, minor: true}
    aws_athena_database: {title: Athena database, icon: table, minor: true}
    aws_quicksight_data_source: {title: QuickSight source, icon: activity, minor: true}
    aws_quicksight_data_set: {title: QuickSight data set, icon: table, minor: true}
    aws_glue_job: {title: Glue job, icon: workflow}
    aws_glue_crawler: {title: Glue crawler, icon: workflow}
    aws_athena_workgroup: {title: Athena workgroup, icon: search, minor: true}
  storage:
    aws_s3_bucket: {title: S3 bucket, icon: archive, called: [s3]}
    aws_efs_file_system: {title: EFS file system, icon: folder, listens: ["2049"]}
    aws_fsx_*_file_system: {title: FSx file system, icon: folder}
    aws_backup_vault: {title: Backup vault, icon: archive, minor: true}
  messaging:
    aws_sqs_queue: {title: SQS queue, icon: list-ordered, called: [sqs]}
    aws_sns_topic: {title: SNS topic, icon: megaphone, called: [sns]}
    aws_kinesis_stream: {title: Kinesis stream, icon: activity}
    aws_kinesis_firehose_delivery_stream: {title: Firehose, icon: activity}
    aws_msk_cluster: {title: Kafka cluster, icon: activity, values: ["{broker_node_group_info.instance_type}"]}
    aws_mq_broker: {title: MQ broker, icon: list-ordered, values: ["{engine_type}", "{host_instance_type}"]}
    aws_cloudwatch_event_bus: {title: Event bus, icon: megaphone}
    aws_cloudwatch_event_rule: {title: EventBridge rule, icon: signpost, values: ["{schedule_expression}"], forwards: true}
    aws_pipes_pipe: {title: EventBridge pipe, icon: arrow-right-left}
    aws_cloudwatch_event_api_destination: {title: API destination, icon: webhook}
    aws_iot_topic_rule: {title: IoT rule, icon: router, forwards: true}
    aws_kinesisanalyticsv2_application: {title: Flink application, icon: activity}
    aws_pinpoint_app: {title: Pinpoint, icon: mail}
    aws_cloudwatch_metric_stream: {title: Metric stream, icon: activity, aside: Monitoring}
    aws_scheduler_schedule: {title: Schedule, icon: clock, values: ["{schedule_expression}"], ignore: [target.ecs_parameters.network_configuration], forwards: true}
    aws_sfn_state_machine: {title: Step Functions, icon: workflow}
    aws_ses_domain_identity, aws_sesv2_email_identity: {title: SES identity, icon: mail, minor: true}
  security:
    aws_networkfirewall_firewall: {title: Network Firewall, icon: brick-wall}
    aws_wafv2_web_acl: {title: WAF, icon: brick-wall, at: outside, minor: true}
    aws_cognito_user_pool: {title: Cognito user pool, icon: users}
    aws_secretsmanager_secret: {title: Secret, icon: key-round, minor: true}
    aws_cloudtrail: {title: CloudTrail, icon: scroll-text, aside: Monitoring}

support:
  IAM:
    aws_iam_role: {badge: role}
    aws_iam_role_policy, aws_iam_role_policy_attachment, aws_iam_role_policies_exclusive: {owner: [role, role_name]}
    aws_iam_policy_attachment: {owner: [roles, users, groups]}
    aws_iam_*: {}
    aws_lambda_permission: {owner: [function_name]}
    aws_eks_access_entry, aws_eks_access_policy_association, aws_eks_pod_identity_association, aws_eks_identity_provider_config: {owner: [cluster_name]}
  Firewall:
    aws_security_group: {title: Security group, icon: shield, colour: security, minor: true, badge: security group, ignore: [egress]}
    aws_default_security_group: {owner: [vpc_id], ignore: [ingress, egress]}
    aws_security_group_rule, aws_vpc_security_group_ingress_rule: {owner: [security_group_id]}
    aws_vpc_security_group_egress_rule: {owner: [security_group_id], ignore: [referenced_security_group_id]}
    aws_network_acl, aws_default_network_acl: {owner: [vpc_id, default_network_acl_id]}
    aws_ec2_managed_prefix_list, aws_networkfirewall_*, aws_wafv2_*, aws_shield_*: {}
    aws_wafv2_web_acl_association, aws_wafv2_web_acl_logging_configuration: {owner: [web_acl_arn, resource_arn]}
  Routing:
    aws_route_table, aws_default_route_table: {owner: [vpc_id, default_route_table_id]}
    aws_route, aws_vpn_gateway_route_propagation: {owner: [route_table_id]}
    aws_route_table_association, aws_main_route_table_association: {owner: [subnet_id, route_table_id]}
    aws_vpc_peering_connection, aws_ec2_transit_gateway_vpc_attachment, aws_flow_log, aws_vpc_dhcp_options_association: {owner: [vpc_id]}
    aws_vpc_dhcp_options, aws_ram_*: {}
    aws_ec2_transit_gateway_*: {owner: [transit_gateway_id, transit_gateway_route_table_id]}
    aws_vpn_connection: {owner: [vpn_gateway_id, transit_gateway_id], badge: VPN connection}
    aws_eip: {owner: [instance, network_interface], badge: Elastic IP}
    aws_network_interface: {}
  Load balancing:
    aws_lb_listener: {owner: [load_balancer_arn]}
    aws_lb_listener_rule, aws_lb_listener_certificate: {owner: [listener_arn]}
    aws_lb_target_group:
      badge: target group
      owner: [<aws_lb_listener.default_action, <aws_lb_listener_rule.action, <aws_ecs_service.load_balancer.advanced_configuration load_balancer.target_group_arn]
    aws_lb_target_group_attachment: {owner: [target_group_arn]}
    aws_autoscaling_attachment, aws_autoscaling_traffic_source_attachment: {owner: [autoscaling_group_name]}
    aws_globalaccelerator_listener: {owner: [accelerator_arn]}
    aws_cloudfront_*, aws_globalaccelerator_*: {}
  API Gateway:
    aws_api_gateway_*: {owner: [rest_api_id, api_id, api_stages]}
    aws_apigatewayv2_*: {owner: [api_id]}
    aws_appsync_*: {owner: [api_id]}
  DNS:
    aws_route53_record: {owner: [zone_id], badge: record}
    aws_route53_*: {}
    aws_service_discovery_service: {}
  Certificates:
    aws_acm_certificate: {badge: certificate}
    aws_acm_certificate_validation: {owner: [certificate_arn], ignore: [validation_record_fqdns]}
  Keys:
    aws_kms_key: {badge: KMS key}
    aws_kms_*: {owner: [target_key_id, key_id]}
    aws_key_pair: {called: [key]}
  Compute settings:
    aws_launch_template, aws_launch_configuration, aws_placement_group, aws_lambda_layer_version: {}
    aws_ebs_volume: {badge: volume}
    aws_ecs_task_definition: {title: ECS task, icon: container, colour: compute}
    aws_batch_job_definition, aws_codedeploy_*, aws_codestar*, aws_amplify_*, aws_sagemaker_*, aws_bedrock_*: {}
    aws_ecs_capacity_provider: {owner: [auto_scaling_group_provider, cluster]}
    aws_ecs_cluster_capacity_providers: {owner: [cluster_name], ignore: [default_capacity_provider_strategy]}
    aws_appautoscaling_target: {owner: [resource_id], badge: scaling target}
    aws_appautoscaling_policy, aws_appautoscaling_scheduled_action: {owner: [resource_id]}
    aws_autoscaling_*: {owner: [autoscaling_group_name]}
    aws_eks_addon: {owner: [cluster_name], badge: add-on}
    aws_lambda_*: {owner: [function_name]}
    aws_ecr_*: {owner: [repository]}
    aws_ec2_tag: {ignore: [resource_id]}
  Database settings:
    aws_*_subnet_group, aws_*_parameter_group, aws_db_option_group: {}
    aws_rds_cluster_instance, aws_docdb_cluster_instance, aws_neptune_cluster_instance: {owner: [cluster_identifier], badge: instance}
    aws_glue_catalog_table: {owner: [database_name], badge: table}
    aws_db_event_subscription: {owner: [source_ids]}
    aws_db_proxy_*: {owner: [db_proxy_name]}
    aws_quicksight_*: {owner: [data_set_id, <aws_quicksight_data_source.vpc_connection_properties]}
    aws_athena_named_query: {owner: [workgroup]}
  Storage settings:
    aws_s3_object: {owner: [bucket], badge: object}
    aws_s3_bucket_*: {owner: [bucket]}
    aws_backup_*: {owner: [backup_vault_name, rule.target_vault_name, plan_id]}
    aws_efs_*: {owner: [file_system_id]}
  Messaging settings:
    aws_cloudwatch_event_target: {owner: [rule], ignore: [ecs_target.network_configuration]}
    aws_sns_topic_subscription: {owner: [topic_arn]}
    aws_ses_receipt_rule: {title: SES receipt rule, icon: mail, colour: messaging}
    aws_ses_*, aws_sns_sms_preferences, aws_scheduler_schedule_group, aws_cloudwatch_event_connection: {}
    aws_pinpoint_*: {owner: [application_id]}
  Parameters:
    aws_ssm_parameter: {badge: parameter, ignore: [value, insecure_value]}
    aws_secretsmanager_secret_version: {owner: [secret_id], ignore: [secret_string]}
    aws_cognito_*: {owner: [user_pool_id]}
  Monitoring:
    aws_cloudwatch_log_group: {title: Log group, icon: scroll-text, badge: log group, aside: Monitoring}
    aws_budgets_*, aws_securityhub_*, aws_guardduty_*, aws_config_*, aws_inspector2_*, aws_chatbot_*, aws_xray_*, aws_synthetics_*, aws_networkflowmonitor_*: {}
    aws_cloudwatch_metric_alarm: {owner: [dimensions, metric_query], badge: alarm, ignore: [alarm_actions, ok_actions, insufficient_data_actions]}
    aws_cloudwatch_dashboard: {ignore: [dashboard_body]}
    aws_cloudwatch_log_*: {owner: [log_group_name]}
    aws_cloudwatch_*: {}

arrows:
  - on: aws_route
    kind: route
    from:
      - route_table_id
      - route_table_id <aws_route_table_association.route_table_id subnet_id
      - route_table_id <aws_main_route_table_association.route_table_id vpc_id
      - route_table_id default_route_table_id
    to: [gateway_id, nat_gateway_id, egress_only_gateway_id, transit_gateway_id, vpc_endpoint_id, network_interface_id, vpc_peering_connection_id]
    label: ["{destination_cidr_block}", "{destination_ipv6_cidr_block}"]
  - on: aws_route_table, aws_default_route_table
    each: route
    kind: route
    from: [<aws_route_table_association.route_table_id subnet_id, <aws_main_route_table_association.route_table_id vpc_id, default_route_table_id]
    to: [route.gateway_id, route.nat_gateway_id, route.egress_only_gateway_id, route.transit_gateway_id, route.vpc_endpoint_id, route.network_interface_id, route.vpc_peering_connection_id]
    label: ["{route.cidr_block}", "{route.ipv6_cidr_block}"]
  - {on: aws_vpc_endpoint, kind: route, from: [route_table_ids, route_table_ids <aws_route_table_association.route_table_id subnet_id], to: [.]}
  - {on: aws_vpc_endpoint_route_table_association, kind: route, from: [route_table_id <aws_route_table_association.route_table_id subnet_id], to: [vpc_endpoint_id]}
  - {on: aws_vpn_gateway_route_propagation, kind: route, from: [route_table_id <aws_route_table_association.route_table_id subnet_id], to: [vpn_gateway_id]}
  - {on: aws_vpc_peering_connection, kind: peering, from: [vpc_id], to: [peer_vpc_id], both: true}
  - {on: aws_ec2_transit_gateway_vpc_attachment, kind: peering, from: [transit_gateway_id], to: [vpc_id], both: true}
  - {on: aws_vpn_connection, kind: peering, from: [customer_gateway_id], to: [vpn_gateway_id, transit_gateway_id], both: true, label: [VPN]}

  - {on: aws_internet_gateway, kind: traffic, from: [internet], to: [.], both: true}
  - {on: aws_cloudfront_distribution, kind: traffic, from: [.], to: [origin.domain_name], hosts: true}
  - {on: aws_cloudfront_distribution, kind: traffic, from: [web_acl_id], to: [.], label: [filters]}
  - {on: aws_wafv2_web_acl_association, kind: traffic, from: [web_acl_arn], to: [resource_arn], label: [filters]}
  - {on: aws_elb, kind: traffic, from: [.], to: [instances], label: [":{listener.instance_port}"]}
  - {on: aws_lb_target_group_attachment, kind: traffic, from: [target_group_arn], to: [target_id], label: [":{port}", ":{target_group_arn port}"]}
  - {on: aws_ecs_service, each: load_balancer, kind: traffic, from: [load_balancer.target_group_arn, load_balancer.elb_name], to: [.], label: [":{load_balancer.container_port}"]}
  - {on: aws_autoscaling_group, kind: traffic, from: [target_group_arns, load_balancers, traffic_source], to: [.], label: [":{target_group_arns port}"]}
  - {on: aws_autoscaling_attachment, kind: traffic, from: [lb_target_group_arn, elb], to: [autoscaling_group_name], label: [":{lb_target_group_arn port}"]}
  - {on: aws_autoscaling_traffic_source_attachment, kind: traffic, from: [traffic_source], to: [autoscaling_group_name], label: [":{traffic_source port}"]}

  - {on: aws_api_gateway_vpc_link, kind: traffic, from: [.], to: [target_arns]}
  - {on: aws_db_proxy_target, kind: traffic, from: [db_proxy_name], to: [db_instance_identifier, db_cluster_identifier]}
  - {on: aws_globalaccelerator_endpoint_group, kind: traffic, from: [listener_arn accelerator_arn], to: [endpoint_configuration.endpoint_id]}

  - {on: aws_api_gateway_integration, kind: flow, from: [rest_api_id], to: [uri], unless: {connection_type: VPC_LINK}}
  - {on: aws_api_gateway_integration, kind: flow, from: [rest_api_id], to: [connection_id]}
  - {on: aws_apigatewayv2_integration, kind: flow, from: [api_id], to: [integration_uri, request_parameters, request_templates], unless: {connection_type: VPC_LINK}}
  - {on: aws_apigatewayv2_integration, kind: flow, from: [api_id], to: [connection_id]}
  - {on: aws_apigatewayv2_integration, kind: flow, from: [connection_id], to: [integration_uri]}
  - {on: aws_api_gateway_rest_api, kind: flow, from: [.], to: [body]}
  - {on: aws_apigatewayv2_api, kind: flow, from: [.], to: [body, target]}
  - on: aws_appsync_datasource
    kind: flow
    from: [api_id]
    to:
      - dynamodb_config.table_name
      - lambda_config.function_arn
      - event_bridge_config.event_bus_arn
      - opensearchservice_config.endpoint
      - relational_database_config
  - {on: aws_lambda_event_source_mapping, kind: flow, from: [event_source_arn], to: [function_name]}
  - {on: "aws_lambda_event_source_mapping, aws_lambda_function_event_invoke_config", kind: flow, from: [function_name], to: [destination_config.on_failure], label: [failures]}
  - {on: aws_lambda_function_event_invoke_config, kind: flow, from: [function_name], to: [destination_config.on_success]}
  - {on: aws_lambda_function, kind: flow, from: [.], to: [dead_letter_config.target_arn], label: [failures]}
  - {on: aws_s3_bucket_notification, kind: flow, from: [bucket], to: [lambda_function.lambda_function_arn, queue.queue_arn, topic.topic_arn]}
  - {on: aws_s3_bucket_replication_configuration, kind: flow, from: [bucket], to: [rule.destination.bucket], label: [replica]}
  - {on: aws_sns_topic_subscription, kind: flow, from: [topic_arn], to: [endpoint]}
  - {on: aws_sqs_queue, kind: flow, from: [.], to: [redrive_policy], label: [failures]}
  - {on: aws_sqs_queue_redrive_policy, kind: flow, from: [queue_url], to: [redrive_policy], label: [failures]}
  - {on: aws_cloudwatch_event_rule, kind: flow, from: [event_bus_name, event_pattern], to: [.]}
  - {on: aws_cloudwatch_event_target, kind: flow, from: [rule], to: [arn], unless: {ecs_target.task_definition_arn: "*"}}
  - {on: aws_cloudwatch_event_target, kind: flow, from: [rule], to: [ecs_target.task_definition_arn]}
  - {on: aws_cloudwatch_event_target, kind: flow, from: [rule], to: [dead_letter_config.arn], label: [failures]}
  - {on: aws_scheduler_schedule, kind: flow, from: [.], to: [target.arn, target.input], unless: {target.ecs_parameters.task_definition_arn: "*"}}
  - {on: aws_scheduler_schedule, kind: flow, from: [.], to: [target.ecs_parameters.task_definition_arn]}
  - {on: aws_scheduler_schedule, kind: flow, from: [.], to: [target.dead_letter_config.arn], label: [failures]}
  - {on: aws_pipes_pipe, kind: flow, from: [source], to: [.]}
  - {on: aws_pipes_pipe, kind: flow, from: [.], to: [target, enrichment]}
  - {on: aws_sfn_state_machine, kind: flow, from: [.], to: [definition]}
  - {on: aws_batch_job_queue, kind: flow, from: [.], to: [compute_environment_order]}
  - {on: aws_kinesis_firehose_delivery_stream, kind: flow, from: [kinesis_source_configuration.kinesis_stream_arn, msk_source_configuration.msk_cluster_arn], to: [.]}
  - on: aws_kinesis_firehose_delivery_stream
    kind: flow
    from: [.]
    to:
      - extended_s3_configuration.bucket_arn
      - opensearch_configuration.domain_arn
      - elasticsearch_configuration.domain_arn
      - redshift_configuration.cluster_jdbcurl
      - http_endpoint_configuration.url
  - {on: aws_kinesis_firehose_delivery_stream, kind: flow, from: [.], to: [extended_s3_configuration.processing_configuration], both: true, label: [transforms]}
  - {on: aws_dynamodb_kinesis_streaming_destination, kind: flow, from: [table_name], to: [stream_arn]}
  - {on: aws_kinesisanalyticsv2_application, kind: flow, from: [application_configuration.sql_application_configuration.input], to: [.]}
  - on: aws_iot_topic_rule
    kind: flow
    from: [.]
    to:
      - sns.target_arn
      - sqs.queue_url
      - lambda.function_arn
      - kinesis.stream_name
      - firehose.delivery_stream_name
      - s3.bucket_name
      - dynamodb.table_name
      - dynamodbv2
      - step_functions.state_machine_name
  - {on: aws_ses_receipt_rule, kind: flow, from: [.], to: [lambda_action.function_arn, s3_action.bucket_name, sns_action.topic_arn]}
  - {on: aws_ses_identity_notification_topic, kind: flow, from: [identity], to: [topic_arn]}
  - {on: aws_glue_crawler, kind: flow, from: [s3_target.path, dynamodb_target.path], to: [.]}
  - {on: aws_glue_crawler, kind: flow, from: [.], to: [database_name]}
  - {on: aws_quicksight_data_source, kind: flow, from: [parameters], to: [.]}
  - on: aws_quicksight_data_set
    kind: flow
    from: [physical_table_map.relational_table.data_source_arn, physical_table_map.custom_sql.data_source_arn, physical_table_map.s3_source.data_source_arn]
    to:
      - .
  - {on: aws_cloudwatch_log_subscription_filter, kind: flow, from: [log_group_name], to: [destination_arn], label: [logs]}
  - {on: aws_cloudwatch_metric_stream, kind: flow, from: [.], to: [firehose_arn]}
  - {on: aws_cloudtrail, kind: flow, from: [.], to: [s3_bucket_name, cloud_watch_logs_group_arn, sns_topic_name]}
  - {on: aws_wafv2_web_acl_logging_configuration, kind: flow, from: [resource_arn], to: [log_destination_configs], label: [logs]}

  - {on: aws_cloudwatch_event_target, kind: uses, from: [ecs_target.task_definition_arn], to: [arn]}
  - {on: aws_lambda_function, kind: uses, from: [.], to: [s3_bucket, s3_key, image_uri], label: [code]}
  - {on: aws_route53_zone, kind: uses, from: [.], to: [vpc.vpc_id]}
  - {on: "aws_route53_zone_association, aws_route53_vpc_association_authorization", kind: uses, from: [zone_id], to: [vpc_id]}
  - {on: aws_service_discovery_private_dns_namespace, kind: uses, from: [.], to: [vpc]}

data:
  database: >-
    aws_db_instance, aws_rds_cluster, aws_docdb_cluster, aws_docdbelastic_cluster, aws_neptune_cluster, aws_redshift_cluster,
    aws_redshiftserverless_namespace, aws_memorydb_cluster, aws_dsql_cluster, aws_timestreamwrite_database,
    aws_timestreaminfluxdb_db_instance, aws_keyspaces_keyspace, aws_lightsail_database
  table: aws_dynamodb_table, aws_keyspaces_table, aws_timestreamwrite_table, aws_s3tables_table
  cache: aws_elasticache_cluster, aws_elasticache_replication_group, aws_elasticache_serverless_cache
  search cluster: aws_opensearch_domain, aws_elasticsearch_domain, aws_opensearchserverless_collection
  disk: aws_ebs_volume, aws_lightsail_disk
  bucket: aws_s3_bucket, aws_s3_directory_bucket, aws_s3tables_table_bucket, aws_lightsail_bucket
  file system: aws_efs_file_system, aws_fsx_*_file_system, aws_fsx_*_volume
  queue: aws_sqs_queue
  broker: aws_mq_broker, aws_msk_cluster, aws_msk_serverless_cluster
  stream: aws_kinesis_stream, aws_kinesis_video_stream
  key: aws_kms_key, aws_kms_external_key, aws_cloudhsm_v2_cluster, aws_acmpca_certificate_authority
  secret: aws_secretsmanager_secret
  repository: aws_ecr_repository, aws_ecrpublic_repository, aws_codecommit_repository, aws_codeartifact_repository
  log group: aws_cloudwatch_log_group
  event store: aws_cloudtrail_event_data_store, aws_cloudwatch_event_archive
  workspace: aws_prometheus_workspace, aws_grafana_workspace
  vault: aws_backup_vault, aws_glacier_vault
  snapshot: aws_ebs_snapshot, aws_db_snapshot, aws_db_cluster_snapshot
  user pool: aws_cognito_user_pool

shows:
  aws_*:
    [engine, engine_version, family, instance_class, instance_type, instance_types, node_type, storage_type, runtime, architectures,
    region, availability_zone, availability_zones, cidr_block, cidr_blocks, ipv6_cidr_block, ipv6_cidr_blocks, cidr_ipv4, cidr_ipv6,
    destination_cidr_block, destination_ipv6_cidr_block, protocol, ip_protocol, ssl_policy, schedule_expression, maintenance_window,
    preferred_maintenance_window, backup_window, preferred_backup_window, ca_cert_identifier, parameter_group_name]
  aws_instance, aws_launch_template, aws_launch_configuration: [ami, image_id, root_block_device.volume_type, block_device_mappings.ebs.volume_type]
  aws_ebs_volume: [type]
  aws_security_group, aws_default_security_group:
    [ingress.cidr_blocks, ingress.ipv6_cidr_blocks, ingress.protocol, egress.cidr_blocks, egress.ipv6_cidr_blocks, egress.protocol]
  aws_route_table, aws_default_route_table: [route.cidr_block, route.ipv6_cidr_block]
  aws_wafv2_ip_set: [addresses]
  aws_eks_cluster: [vpc_config.public_access_cidrs]
  aws_eks_node_group: [version, release_version, ami_type, capacity_type]
  aws_eks_addon: [addon_name, addon_version]
  aws_ecs_service: [platform_version]
  aws_ecs_task_definition: [cpu, memory]
  aws_lambda_function: [handler, image_uri]
  aws_lambda_layer_version: [compatible_runtimes]
  aws_codebuild_project: [environment.image, environment.compute_type]
  aws_glue_job: [glue_version, worker_type]
  aws_msk_cluster: [kafka_version]
  aws_emr_cluster: [release_label]
  aws_elasticsearch_domain: [elasticsearch_version]
  aws_opensearch_domain, aws_elasticsearch_domain: [cluster_config.dedicated_master_type, ebs_options.volume_type]
  aws_elastic_beanstalk_environment: [solution_stack_name]
  aws_synthetics_canary: [runtime_version]
  aws_cloudfront_distribution: [aliases, viewer_certificate.minimum_protocol_version]
  aws_acm_certificate: [domain_name, subject_alternative_names]

inert: >-
  description, tags_all, timeouts, deletion_protection*, *retention*, *maintenance*, *backup*, *timeout*, *monitoring*, *logging*, *_version,
  ami, image_id, image_uri, filename, source_code_hash, s3_key, s3_object_version, layers, handler, runtime, architectures,
  memory_size, ephemeral_storage, environment, reserved_concurrent_executions, container_definitions, cpu, memory, desired_count, user_data*,
  instance_type*, instance_class, node_type, *allocated_storage, *block_device*, scaling_config, min_size, max_size, desired_capacity, version,
  *parameter_group_name, apply_immediately, performance_insights*, enabled_cloudwatch_logs_exports, lifecycle_rule, labels, taint

scopes:
  account: [profile, assume_role.role_arn, assume_role_with_web_identity.role_arn, allowed_account_ids, access_key]
  region: [region]

named_by:
  aws_s3_bucket: bucket
  aws_iam_role: name
  aws_iam_user: name
  aws_iam_group: name
  aws_ecr_repository: name
  aws_ecs_cluster: name
  aws_eks_cluster: name
  aws_lambda_function: function_name

import_ids:
  aws_s3_bucket, aws_s3_bucket_policy, aws_s3_bucket_versioning, aws_s3_bucket_logging, aws_s3_bucket_notification: "{bucket}"
  aws_s3_bucket_public_access_block, aws_s3_bucket_ownership_controls, aws_s3_bucket_server_side_encryption_configuration: "{bucket}"
  aws_s3_bucket_lifecycle_configuration, aws_s3_bucket_cors_configuration, aws_s3_bucket_website_configuration: "{bucket}"
  aws_iam_role, aws_iam_user, aws_iam_group, aws_iam_instance_profile: "{name}"
  aws_iam_policy: "arn:*/{name}"
  aws_iam_role_policy: "{role}:{name}"
  aws_iam_role_policy_attachment: "{role}/{policy_arn}"
  aws_sqs_queue: "https://*/{name}"
  aws_sns_topic: "arn:*:{name}"
  aws_dynamodb_table, aws_cloudwatch_log_group, aws_ecr_repository, aws_ecs_cluster, aws_eks_cluster, aws_autoscaling_group: "{name}"
  aws_db_subnet_group, aws_db_parameter_group, aws_elasticache_subnet_group, aws_ssm_parameter, aws_kms_alias, aws_kinesis_stream: "{name}"
  aws_lambda_function: "{function_name}"
  aws_cloudwatch_metric_alarm: "{alarm_name}"
  aws_db_instance: "{identifier}"
  aws_rds_cluster: "{cluster_identifier}"
  aws_elasticache_replication_group: "{replication_group_id}"
  aws_key_pair: "{key_name}"
  aws_lb: "arn:*/{name}/*"
  aws_lb_target_group: "arn:*/{name}/*"
  aws_vpc: "vpc-*"
  aws_subnet: "subnet-*"
  aws_security_group: "sg-*"
  aws_instance: "i-*"

names:
  aws_s3_bucket: {key: [bucket]}
  aws_iam_role, aws_iam_user, aws_iam_group, aws_iam_policy, aws_iam_instance_profile, aws_iam_saml_provider, aws_iam_server_certificate:
    {key: [name], in: [account]}
  aws_iam_openid_connect_provider: {key: [url], in: [account]}
  aws_iam_role_policy: {key: [role, name], in: [account]}
  aws_iam_user_policy: {key: [user, name], in: [account]}
  aws_iam_group_policy: {key: [group, name], in: [account]}
  aws_cloudfront_cache_policy, aws_cloudfront_origin_request_policy, aws_cloudfront_response_headers_policy: {key: [name], in: [account]}
  aws_cloudfront_function, aws_cloudfront_origin_access_control: {key: [name], in: [account]}
  aws_route53_record: {key: [zone_id, type, name], within: [set_identifier]}
  aws_security_group: {key: [name], within: [vpc_id], in: [account, region]}
  aws_route: {key: [route_table_id, destination_cidr_block]}
  aws_route_table_association: {key: [subnet_id]}
  aws_network_acl_rule: {key: [network_acl_id, rule_number], within: [egress]}
  aws_lb, aws_lb_target_group, aws_elb: {key: [name], in: [account, region]}
  aws_lb_listener: {key: [load_balancer_arn, port]}
  aws_lb_listener_rule: {key: [listener_arn, priority]}
  aws_wafv2_web_acl, aws_wafv2_ip_set, aws_wafv2_rule_group, aws_wafv2_regex_pattern_set: {key: [scope, name], in: [account, region]}
  aws_api_gateway_domain_name, aws_apigatewayv2_domain_name: {key: [domain_name], in: [account, region]}
  aws_autoscaling_group, aws_launch_template, aws_launch_configuration, aws_placement_group: {key: [name], in: [account, region]}
  aws_key_pair: {key: [key_name], in: [account, region]}
  aws_ecs_cluster, aws_ecs_capacity_provider, aws_eks_cluster, aws_ecr_repository: {key: [name], in: [account, region]}
  aws_ecs_service: {key: [name], within: [cluster], in: [account, region]}
  aws_eks_node_group: {key: [cluster_name, node_group_name], in: [account, region]}
  aws_eks_addon: {key: [cluster_name, addon_name], in: [account, region]}
  aws_eks_access_entry: {key: [cluster_name, principal_arn], in: [account, region]}
  aws_lambda_function: {key: [function_name], in: [account, region]}
  aws_lambda_permission: {key: [function_name, statement_id], within: [qualifier], in: [account, region]}
  aws_codebuild_project, aws_codepipeline, aws_sfn_state_machine, aws_cloudtrail, aws_backup_vault: {key: [name], in: [account, region]}
  aws_db_instance: {key: [identifier], in: [account, region]}
  aws_rds_cluster_instance: {key: [identifier], in: [account, region], as: aws_db_instance}
  aws_rds_cluster, aws_docdb_cluster, aws_neptune_cluster, aws_redshift_cluster: {key: [cluster_identifier], in: [account, region]}
  aws_db_subnet_group, aws_db_parameter_group, aws_db_option_group, aws_rds_cluster_parameter_group: {key: [name], in: [account, region]}
  aws_elasticache_subnet_group, aws_elasticache_parameter_group, aws_dynamodb_table: {key: [name], in: [account, region]}
  aws_elasticache_cluster: {key: [cluster_id], in: [account, region]}
  aws_elasticache_replication_group: {key: [replication_group_id], in: [account, region]}
  aws_opensearch_domain: {key: [domain_name], in: [account, region]}
  aws_elasticsearch_domain: {key: [domain_name], in: [account, region], as: aws_opensearch_domain}
  aws_efs_file_system: {key: [creation_token], in: [account, region]}
  aws_glue_catalog_database: {key: [name], within: [catalog_id], in: [account, region]}
  aws_glue_job, aws_glue_crawler, aws_athena_workgroup: {key: [name], in: [account, region]}
  aws_sqs_queue, aws_sns_topic, aws_kinesis_stream, aws_kinesis_firehose_delivery_stream: {key: [name], in: [account, region]}
  aws_cloudwatch_event_rule: {key: [name], within: [event_bus_name], in: [account, region]}
  aws_cloudwatch_log_group, aws_cloudwatch_event_bus, aws_kms_alias, aws_secretsmanager_secret, aws_ssm_parameter: {key: [name], in: [account, region]}
  aws_cloudwatch_metric_alarm: {key: [alarm_name], in: [account, region]}

ranges:
  aws_subnet: {key: [vpc_id], addresses: [cidr_block, ipv6_cidr_block]}

controls:
  the group's ingress rules:
    aws_security_group, aws_default_security_group: {key: [id], inline: ingress}
    aws_security_group_rule: {key: [security_group_id], part: true, when: {type: ingress}}
    aws_vpc_security_group_ingress_rule: {key: [security_group_id], part: true}
  the group's egress rules:
    aws_security_group, aws_default_security_group: {key: [id], inline: egress}
    aws_security_group_rule: {key: [security_group_id], part: true, when: {type: egress}}
    aws_vpc_security_group_egress_rule: {key: [security_group_id], part: true}
  the ACL's ingress rules:
    aws_network_acl: {key: [id], inline: ingress}
    aws_network_acl_rule: {key: [network_acl_id], part: true, when: {egress: "false, "}}
  the ACL's egress rules:
    aws_network_acl: {key: [id], inline: egress}
    aws_network_acl_rule: {key: [network_acl_id], part: true, when: {egress: "true"}}
  the table's routes:
    aws_route_table, aws_default_route_table: {key: [id], inline: route}
    aws_route: {key: [route_table_id], part: true}
  the role's managed policies:
    aws_iam_role: {key: [id], inline: managed_policy_arns, in: [account]}
    aws_iam_role_policy_attachment: {key: [role], part: true, in: [account]}
  the role's inline policies:
    aws_iam_role: {key: [id], inline: inline_policy, in: [account]}
    aws_iam_role_policy: {key: [role], part: true, in: [account]}
  the policy's attachments:
    aws_iam_policy_attachment: {key: [policy_arn], in: [account]}
    aws_iam_role_policy_attachment, aws_iam_user_policy_attachment, aws_iam_group_policy_attachment: {key: [policy_arn], part: true, in: [account]}
  the group's users:
    aws_iam_group_membership: {key: [group], in: [account]}
  the bucket's policy:
    aws_s3_bucket: {key: [id], inline: policy}
    aws_s3_bucket_policy: {key: [bucket]}
  the bucket's lifecycle rules:
    aws_s3_bucket: {key: [id], inline: lifecycle_rule}
    aws_s3_bucket_lifecycle_configuration: {key: [bucket]}
  the bucket's CORS rules:
    aws_s3_bucket: {key: [id], inline: cors_rule}
    aws_s3_bucket_cors_configuration: {key: [bucket]}
  the bucket's notifications:
    aws_s3_bucket_notification: {key: [bucket]}
  the bucket's versioning:
    aws_s3_bucket_versioning: {key: [bucket]}
  the bucket's encryption:
    aws_s3_bucket_server_side_encryption_configuration: {key: [bucket]}
  the bucket's replication:
    aws_s3_bucket_replication_configuration: {key: [bucket]}
  the bucket's logging:
    aws_s3_bucket_logging: {key: [bucket]}
  the bucket's ACL:
    aws_s3_bucket_acl: {key: [bucket]}
  the bucket's public access block:
    aws_s3_bucket_public_access_block: {key: [bucket]}
  the queue's policy:
    aws_sqs_queue: {key: [id], inline: policy}
    aws_sqs_queue_policy: {key: [queue_url]}
  the topic's policy:
    aws_sns_topic: {key: [arn], inline: policy}
    aws_sns_topic_policy: {key: [arn]}
  the key's policy:
    aws_kms_key: {key: [id], inline: policy}
    aws_kms_key_policy: {key: [key_id]}
  the secret's policy:
    aws_secretsmanager_secret: {key: [arn], inline: policy}
    aws_secretsmanager_secret_policy: {key: [secret_arn]}
  the repository's policy:
    aws_ecr_repository_policy: {key: [repository], in: [account, region]}
  the repository's lifecycle rules:
    aws_ecr_lifecycle_policy: {key: [repository], in: [account, region]}
