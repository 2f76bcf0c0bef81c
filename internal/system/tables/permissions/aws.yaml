names:
  aws_iam_role: {as: "iam:role/{name}", id: name}
  aws_iam_user: {as: "iam:user/{name}", id: name}
  aws_iam_group: {as: "iam:group/{name}", id: name}
  aws_iam_policy: {as: "iam:policy/{name}"}
  aws_iam_instance_profile: {as: "iam:instance-profile/{name}", id: name}
  aws_iam_openid_connect_provider: {as: "iam:oidc-provider/{url}"}
  aws_s3_bucket: {as: "s3:{bucket}", id: bucket, has_paths: true}
  aws_s3_access_point: {as: "s3:accesspoint/{name}", has_paths: true}
  aws_sqs_queue: {as: "sqs:{name}"}
  aws_sns_topic: {as: "sns:{name}"}
  aws_kms_key, aws_kms_replica_key, aws_kms_replica_external_key: {as: "kms:key/{key_id}", id: key_id}
  aws_kms_external_key: {as: "kms:key/{id}"}
  aws_kms_alias: {as: "kms:{name}", id: name}
  aws_secretsmanager_secret: {as: "secretsmanager:secret:{name}"}
  aws_ssm_parameter: {as: "ssm:parameter/{name}", id: name}
  aws_dynamodb_table: {as: "dynamodb:table/{name}", id: name, has_paths: true}
  aws_lambda_function: {as: "lambda:function:{function_name}", id: function_name}
  aws_ecr_repository: {as: "ecr:repository/{name}", id: name}
  aws_ecrpublic_repository: {as: "ecr-public:repository/{repository_name}", id: repository_name}
  aws_ecs_cluster: {as: "ecs:cluster/{name}"}
  aws_ecs_task_definition: {as: "ecs:task-definition/{family}", id: family}
  aws_eks_cluster: {as: "eks:cluster/{name}", id: name}
  aws_instance: {as: "ec2:instance/{id}"}
  aws_db_instance: {as: "rds:db:{identifier}", also: [rds-db]}
  aws_rds_cluster: {as: "rds:cluster:{cluster_identifier}", id: cluster_identifier, also: [rds-db]}
  aws_redshift_cluster: {as: "redshift:cluster:{cluster_identifier}", id: cluster_identifier}
  aws_elasticache_replication_group: {as: "elasticache:replicationgroup:{replication_group_id}", id: replication_group_id}
  aws_opensearch_domain, aws_elasticsearch_domain: {as: "es:domain/{domain_name}", has_paths: true}
  aws_efs_file_system: {as: "elasticfilesystem:file-system/{id}"}
  aws_kinesis_stream: {as: "kinesis:stream/{name}"}
  aws_kinesis_firehose_delivery_stream: {as: "firehose:deliverystream/{name}"}
  aws_cloudwatch_log_group: {as: "logs:log-group:{name}", id: name}
  aws_cloudwatch_event_bus: {as: "events:event-bus/{name}", id: name}
  aws_cloudwatch_event_rule: {as: "events:rule/{name}"}
  aws_sfn_state_machine: {as: "states:stateMachine:{name}"}
  aws_cloudfront_distribution: {as: "cloudfront:distribution/{id}"}
  aws_codebuild_project: {as: "codebuild:project/{name}"}
  aws_glue_catalog_database: {as: "glue:database/{name}"}
  aws_glue_job: {as: "glue:job/{name}", id: name}
  aws_athena_workgroup: {as: "athena:workgroup/{name}", id: name}
  aws_backup_vault: {as: "backup:backup-vault:{name}", id: name}
  aws_route53_zone: {as: "route53:hostedzone/{zone_id}", id: zone_id}
  aws_api_gateway_rest_api, aws_apigatewayv2_api: {as: "execute-api:{id}", has_paths: true}

identities: aws_iam_role, aws_iam_user, aws_iam_group, aws_ssoadmin_permission_set

runs_as:
  aws_instance: [iam_instance_profile role, launch_template iam_instance_profile role]
  aws_spot_instance_request: [iam_instance_profile role]
  aws_autoscaling_group:
    - launch_template iam_instance_profile role
    - mixed_instances_policy.launch_template iam_instance_profile role
    - launch_configuration iam_instance_profile role
  aws_launch_template, aws_launch_configuration: [iam_instance_profile role]
  aws_iam_instance_profile: [role]
  aws_ecs_service: [task_definition task_role_arn, task_definition execution_role_arn]
  aws_ecs_task_definition: [task_role_arn, execution_role_arn]
  aws_eks_node_group: [node_role_arn]
  aws_eks_fargate_profile: [pod_execution_role_arn]
  aws_eks_addon: [service_account_role_arn, pod_identity_association.role_arn]
  aws_lambda_function, aws_glue_crawler: [role]
  aws_apprunner_service: [instance_configuration.instance_role_arn]
  aws_codebuild_project, aws_batch_compute_environment, aws_emr_cluster: [service_role]
  aws_eks_cluster, aws_eks_pod_identity_association, aws_codepipeline, aws_sfn_state_machine, aws_glue_job, aws_db_proxy, aws_pipes_pipe: [role_arn]
  aws_cloudwatch_event_target, aws_cloudwatch_log_subscription_filter, aws_cloudwatch_metric_stream, aws_sagemaker_notebook_instance: [role_arn]
  aws_scheduler_schedule: [target.role_arn]
  aws_kinesis_firehose_delivery_stream: [extended_s3_configuration.role_arn, http_endpoint_configuration.role_arn, opensearch_configuration.role_arn]
  aws_rds_cluster, aws_redshift_cluster: [iam_roles]
  aws_synthetics_canary, aws_sagemaker_model, aws_mwaa_environment: [execution_role_arn]
  aws_flow_log, aws_backup_selection: [iam_role_arn]
  aws_s3_bucket_replication_configuration: [role]
stands_in: aws_launch_template, aws_launch_configuration, aws_iam_instance_profile, aws_ecs_task_definition

memberships:
  - {on: aws_iam_group_membership, groups: group, members: users}
  - {on: aws_iam_user_group_membership, groups: groups, members: user}

definitions:
  aws_iam_policy: {document: policy}

attachments:
  - {on: aws_iam_role, holders: {.: ""}, document: inline_policy.policy, managed: managed_policy_arns}
  - {on: aws_iam_role_policy, holders: {role: aws_iam_role}, document: policy}
  - {on: aws_iam_user_policy, holders: {user: aws_iam_user}, document: policy}
  - {on: aws_iam_group_policy, holders: {group: aws_iam_group}, document: policy}
  - {on: aws_iam_role_policy_attachment, holders: {role: aws_iam_role}, managed: policy_arn}
  - {on: aws_iam_user_policy_attachment, holders: {user: aws_iam_user}, managed: policy_arn}
  - {on: aws_iam_group_policy_attachment, holders: {group: aws_iam_group}, managed: policy_arn}
  - {on: aws_iam_policy_attachment, holders: {roles: aws_iam_role, users: aws_iam_user, groups: aws_iam_group}, managed: policy_arn}
  - {on: aws_iam_role_policy_attachments_exclusive, holders: {role_name: aws_iam_role}, managed: policy_arns}
  - {on: aws_iam_user_policy_attachments_exclusive, holders: {user_name: aws_iam_user}, managed: policy_arns}
  - {on: aws_iam_group_policy_attachments_exclusive, holders: {group_name: aws_iam_group}, managed: policy_arns}
  - {on: aws_ssoadmin_permission_set_inline_policy, holders: {permission_set_arn: aws_ssoadmin_permission_set}, document: inline_policy}
  - {on: aws_ssoadmin_managed_policy_attachment, holders: {permission_set_arn: aws_ssoadmin_permission_set}, managed: managed_policy_arn}
  - {on: aws_ssoadmin_customer_managed_policy_attachment, holders: {permission_set_arn: aws_ssoadmin_permission_set}, managed: customer_managed_policy_reference.name}

policies:
  - {on: aws_iam_role, holders: {.: ""}, document: assume_role_policy}
  - on: >-
      aws_s3_bucket, aws_s3_access_point, aws_sqs_queue, aws_sns_topic, aws_secretsmanager_secret, aws_api_gateway_rest_api,
      aws_kms_key, aws_kms_external_key, aws_kms_replica_key, aws_kms_replica_external_key
    holders: {.: ""}
    document: policy
  - {on: "aws_opensearch_domain, aws_elasticsearch_domain", holders: {.: ""}, document: access_policies}
  - {on: aws_glacier_vault, holders: {.: ""}, document: access_policy}
  - {on: aws_s3_bucket_policy, holders: {bucket: aws_s3_bucket}, document: policy}
  - {on: aws_s3control_access_point_policy, holders: {access_point_arn: aws_s3_access_point}, document: policy}
  - {on: aws_sqs_queue_policy, holders: {queue_url: aws_sqs_queue}, document: policy}
  - {on: aws_sns_topic_policy, holders: {arn: aws_sns_topic}, document: policy}
  - {on: aws_kms_key_policy, holders: {key_id: "aws_kms_key, aws_kms_external_key, aws_kms_replica_key"}, document: policy}
  - {on: aws_secretsmanager_secret_policy, holders: {secret_arn: aws_secretsmanager_secret}, document: policy}
  - {on: aws_ecr_repository_policy, holders: {repository: aws_ecr_repository}, document: policy}
  - {on: aws_ecrpublic_repository_policy, holders: {repository_name: aws_ecrpublic_repository}, document: policy}
  - {on: "aws_opensearch_domain_policy, aws_elasticsearch_domain_policy", holders: {domain_name: "aws_opensearch_domain, aws_elasticsearch_domain"}, document: access_policies}
  - {on: aws_efs_file_system_policy, holders: {file_system_id: aws_efs_file_system}, document: policy}
  - {on: aws_api_gateway_rest_api_policy, holders: {rest_api_id: aws_api_gateway_rest_api}, document: policy}
  - {on: aws_backup_vault_policy, holders: {backup_vault_name: aws_backup_vault}, document: policy}
  - {on: aws_cloudwatch_event_bus_policy, holders: {event_bus_name: aws_cloudwatch_event_bus}, document: policy}
  - {on: aws_dynamodb_resource_policy, holders: {resource_arn: aws_dynamodb_table}, document: policy}
  - {on: aws_kinesis_resource_policy, holders: {resource_arn: aws_kinesis_stream}, document: policy}
  - {on: aws_msk_cluster_policy, holders: {cluster_arn: "aws_msk_cluster, aws_msk_serverless_cluster"}, document: policy}
  - {on: aws_codebuild_resource_policy, holders: {resource_arn: aws_codebuild_project}, document: policy}
  - {on: aws_codeartifact_domain_permissions_policy, holders: {domain: aws_codeartifact_domain}, document: policy_document}
  - {on: aws_codeartifact_repository_permissions_policy, holders: {repository: aws_codeartifact_repository}, document: policy_document}
  - {on: aws_ses_identity_policy, holders: {identity: "aws_ses_domain_identity, aws_ses_email_identity"}, document: policy}
  - {on: aws_sesv2_email_identity_policy, holders: {email_identity: aws_sesv2_email_identity}, document: policy}
  # These are the account's, and their statements say what they are for.
  - {on: "aws_ecr_registry_policy, aws_glue_resource_policy", document: policy}
  - {on: aws_cloudwatch_log_resource_policy, document: policy_document}

grants:
  - on: aws_lambda_permission
    unless: {action: "lambda:InvokeFunctionUrl", invoked_via_function_url: "true"}
    from: [principal]
    to: {function_name: aws_lambda_function}
    below: ":{qualifier}"
    allows: [action]
    if: &callers {source_arn: "aws:SourceArn", source_account: "aws:SourceAccount", principal_org_id: "aws:PrincipalOrgID", event_source_token: "lambda:EventSourceToken"}
  # A permission for an open URL adds nothing to a function that is managed here: the provider gives such a URL its own.
  - &url
    on: aws_lambda_permission
    when: {action: "lambda:InvokeFunctionUrl"}
    unless: {function_url_auth_type: NONE}
    from: [principal]
    to: {function_name: aws_lambda_function}
    below: ":{qualifier}"
    allows: [action]
    if: *callers
  - {<<: *url, when: {action: "lambda:InvokeFunctionUrl", function_url_auth_type: NONE}, unless: {function_name function_name: "*"}}
  - {on: aws_lambda_function_url, when: {authorization_type: NONE}, to: {function_name: aws_lambda_function}, below: ":{qualifier}", gives: ["lambda:InvokeFunctionUrl"]}
  - {on: aws_lambda_layer_version_permission, from: [principal], to: {layer_name: aws_lambda_layer_version}, allows: [action], if: {organization_id: "aws:PrincipalOrgID"}}
  - {on: aws_cloudwatch_event_permission, from: [principal], to: {event_bus_name: aws_cloudwatch_event_bus}, gives: ["events:PutEvents"], if: {condition.value: "aws:PrincipalOrgID"}}
  - {on: aws_kms_grant, from: [grantee_principal], to: {key_id: aws_kms_key}, allows: [operations]}
  - {on: aws_eks_access_entry, from: [principal_arn], to: {cluster_name: aws_eks_cluster}, allows: [kubernetes_groups]}
  - {on: aws_eks_access_policy_association, from: [principal_arn], to: {cluster_name: aws_eks_cluster}, below: "/namespaces/{access_scope.namespaces}", allows: [policy_arn]}
  - {on: aws_ssoadmin_account_assignment, from: [principal_id], to: {permission_set_arn: aws_ssoadmin_permission_set}, below: "/accounts/{target_id}", gives: ["sso:GetRoleCredentials"]}
  - {on: aws_ami_launch_permission, when: {group: all}, to: {image_id: "aws_ami, aws_ami_copy, aws_ami_from_instance"}, gives: ["ec2:RunInstances"]}

  - {on: aws_s3_bucket, when: {acl: &public "public-read, public-read-write, authenticated-read"}, to: {.: ""}, allows: [acl]}
  - {on: aws_s3_bucket, each: grant, from: [uri], to: {.: ""}, allows: [permissions]}
  - {on: aws_s3_bucket_acl, when: {acl: *public}, to: {bucket: aws_s3_bucket}, allows: [acl]}
  - {on: aws_s3_bucket_acl, each: access_control_policy.grant, from: [grantee.uri, grantee.id, grantee.email_address], to: {bucket: aws_s3_bucket}, allows: [permission]}
  - {on: "aws_s3_object, aws_s3_bucket_object", when: {acl: *public}, to: {bucket: aws_s3_bucket}, below: "/{key}", allows: [acl]}

  # A WebSocket API asks only as a client connects.
  - on: aws_apigatewayv2_route
    when: {route_key: "* /*, $connect, $default"}
    unless: {authorization_type: "AWS_IAM, CUSTOM, JWT", api_id protocol_type: WEBSOCKET, route_key: OPTIONS *}
    to: {api_id: aws_apigatewayv2_api}
    below: " {route_key}"
    gives: ["execute-api:Invoke"]
  - on: aws_apigatewayv2_route
    when: {route_key: $connect, api_id protocol_type: WEBSOCKET}
    unless: {authorization_type: "AWS_IAM, CUSTOM", api_key_required: "true"}
    to: {api_id: aws_apigatewayv2_api}
    gives: ["execute-api:Invoke"]
  - {on: aws_apigatewayv2_api, when: {target: "*"}, to: {.: ""}, below: " {route_key}", gives: ["execute-api:Invoke"]}

gates:
  - {on: aws_s3_bucket, for: policy, when: {<aws_s3_bucket_public_access_block.bucket restrict_public_buckets: "true"}}
  - {on: aws_s3_bucket, for: aws_s3_*, when: {<aws_s3_bucket_public_access_block.bucket ignore_public_acls: "true"}}
  - {on: aws_s3_bucket, for: aws_s3_*, when: {<aws_s3_bucket_ownership_controls.bucket rule.object_ownership: BucketOwnerEnforced}}
  - on: aws_s3_bucket
    for: policy, aws_s3_*
    unless: {<aws_s3_bucket_public_access_block.bucket bucket: "*"}
    assumes: "%s is public, unless it has the access block that AWS gives a new bucket"
  - {on: aws_s3_access_point, unless: {public_access_block_configuration.restrict_public_buckets: "false"}}
  - {on: "aws_opensearch_domain, aws_elasticsearch_domain", when: {vpc_options.subnet_ids: "*"}, only: from inside its VPC}
  - {on: aws_elasticsearch_domain, when: {advanced_security_options.enabled: "true"}, only: &users as a user of its fine-grained access control}
  - on: aws_opensearch_domain
    when: {advanced_security_options.enabled: "true"}
    unless: {advanced_security_options.anonymous_auth_enabled: "true"}
    only: *users
  - {on: aws_efs_file_system, only: through a mount target}
  - {on: aws_api_gateway_rest_api, when: {endpoint_configuration.types: PRIVATE}, only: through a VPC endpoint}

parts:
  account block: {on: aws_s3_account_public_access_block, policy: restrict_public_buckets, acls: ignore_public_acls}
  bucket block: {on: aws_s3_bucket_public_access_block, bucket: bucket, policy: restrict_public_buckets, acls: ignore_public_acls}
  bucket: {on: aws_s3_bucket}
  cdn:
    on: aws_cloudfront_distribution
    enabled: enabled
    origins: origin
    origin's id: origin.origin_id
    origin's host: origin.domain_name
    origin's path: origin.origin_path
    origin's identity: origin.s3_origin_config.origin_access_identity
    origin's control: origin.origin_access_control_id
    behaviour: default_cache_behavior
    more behaviours: ordered_cache_behavior
    behaviour's origin: default_cache_behavior.target_origin_id
    behaviour's methods: default_cache_behavior.allowed_methods
    behaviour's keys: default_cache_behavior.trusted_key_groups
    behaviour's signers: default_cache_behavior.trusted_signers
  cdn identity: {on: aws_cloudfront_origin_access_identity}
  api: {on: aws_api_gateway_rest_api}
  api by document: {on: "aws_api_gateway_rest_api, aws_apigatewayv2_api", document: body}
  api method: {on: aws_api_gateway_method, api: rest_api_id, resource: resource_id, verb: http_method, authorisation: authorization, key: api_key_required}
  api resource: {on: aws_api_gateway_resource, parent: parent_id, name: path_part}
  document: {on: aws_iam_policy_document}

roles:
  AdministratorAccess: {is: administrator, includes: ["*"]}
  PowerUserAccess, AmazonEKSClusterAdminPolicy, system:masters: {is: administrator}
  IAMFullAccess: {is: service, includes: ["iam:*", IAMReadOnlyAccess]}
  AmazonS3FullAccess: {is: service, includes: ["s3:*", AmazonS3ReadOnlyAccess]}
  AmazonEC2FullAccess: {is: service, includes: ["ec2:*", "elasticloadbalancing:*", "autoscaling:*", "cloudwatch:*"]}
  AmazonRDSFullAccess: {is: service, includes: ["rds:*"]}
  AmazonDynamoDBFullAccess*: {is: service, includes: ["dynamodb:*"]}
  AmazonSQSFullAccess: {is: service, includes: ["sqs:*", AmazonSQSReadOnlyAccess]}
  AmazonSNSFullAccess: {is: service, includes: ["sns:*", AmazonSNSReadOnlyAccess]}
  AmazonSESFullAccess: {is: service, includes: ["ses:*"]}
  AmazonSSMFullAccess: {is: service, includes: ["ssm:*"]}
  AmazonECS_FullAccess: {is: service, includes: ["ecs:*"]}
  AmazonEC2ContainerRegistryFullAccess: {is: service, includes: ["ecr:*", AmazonEC2ContainerRegistryPowerUser, AmazonEC2ContainerRegistryReadOnly]}
  AmazonEC2ContainerRegistryPowerUser: {includes: [AmazonEC2ContainerRegistryReadOnly]}
  AmazonRoute53FullAccess: {is: service, includes: ["route53:*", "route53domains:*"]}
  AmazonKinesisFullAccess: {is: service, includes: ["kinesis:*"]}
  AmazonAthenaFullAccess: {is: service, includes: ["athena:*"]}
  AmazonElastiCacheFullAccess: {is: service, includes: ["elasticache:*"]}
  AmazonOpenSearchServiceFullAccess, AmazonESFullAccess: {is: service, includes: ["es:*"]}
  AmazonRedshiftFullAccess: {is: service, includes: ["redshift:*"]}
  AmazonEventBridgeFullAccess: {is: service, includes: ["events:*"]}
  AWSLambda_FullAccess: {is: service, includes: ["lambda:*"]}
  AWSStepFunctionsFullAccess: {is: service, includes: ["states:*"]}
  AWSCloudFormationFullAccess: {is: service, includes: ["cloudformation:*"]}
  AWSOrganizationsFullAccess: {is: service, includes: ["organizations:*"]}
  CloudFrontFullAccess: {is: service, includes: ["cloudfront:*"]}
  CloudWatchFullAccess*: {is: service, includes: ["cloudwatch:*", "logs:*"]}
  CloudWatchLogsFullAccess: {is: service, includes: ["logs:*"]}
  SecretsManagerReadWrite: {is: service, includes: ["secretsmanager:*"]}
  public-read: {includes: [authenticated-read, READ]}
  public-read-write: {includes: [public-read, authenticated-read, READ, WRITE]}
  FULL_CONTROL: {includes: [READ, WRITE, READ_ACP, WRITE_ACP]}

ties:
  - aws:PrincipalAccount
  - aws:PrincipalArn
  - aws:PrincipalOrgID
  - aws:PrincipalOrgPaths
  - aws:PrincipalServiceName
  - aws:PrincipalServiceNamesList
  - aws:SourceAccount
  - aws:SourceArn
  - aws:SourceIp
  - aws:SourceOrgID
  - aws:SourceOrgPaths
  - aws:SourceOwner
  - aws:SourceVpc
  - aws:SourceVpcArn
  - aws:SourceVpce
  - aws:VpceAccount
  - aws:VpceOrgID
  - aws:VpceOrgPaths
  - aws:userid
  - ec2:SourceInstanceARN
  - kms:CallerAccount
  - lambda:SourceFunctionArn
  - s3:DataAccessPointAccount
  - s3:DataAccessPointArn

issuers:
  token.actions.githubusercontent.com: [sub, repository, repository_id, repository_owner, repository_owner_id, job_workflow_ref, actor_id, enterprise_id]
  gitlab.com: [sub, project_id, project_path, namespace_id, namespace_path]
  app.terraform.io: [sub]
  app.eu.terraform.io: [sub]
  agent.buildkite.com: [sub]
  oidc.codefresh.io: [sub]
  scalr.io: [sub]
  api.pulumi.com/oidc: [sub, aud]
  oidc.vercel.com: [sub, aud]
  accounts.google.com: [sub, aud, oaud, email, organization_number]
  cognito-identity.amazonaws.com: [sub, aud]
  graph.facebook.com: [id, app_id]
  www.amazon.com: [sub, user_id, app_id]
