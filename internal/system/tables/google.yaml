places:
  network_url: network
  peer_network: network
  private_network: network
  authorized_network: network

inherits: [project]

written:
  google_pubsub_topic: ["projects/{project}/topics/{name}", "pubsub.googleapis.com/projects/{project}/topics/{name}"]
  google_pubsub_subscription: ["projects/{project}/subscriptions/{name}"]
  google_storage_bucket: ["gs://{name}", "storage.googleapis.com/{name}"]
  google_bigquery_dataset: ["bigquery.googleapis.com/projects/{project}/datasets/{name}"]

modules:
  "project_services, *service-account*, container-vm": google_service_account
  "*cloud-run*": google_cloud_run_v2_service
  "kubernetes-engine, *private-cluster*": google_container_cluster
  "postgresql, mysql": google_sql_database_instance
  "simple_bucket, cloud-storage": google_storage_bucket
  "lb-http, serverless_negs": google_compute_forwarding_rule
  "pubsub": google_pubsub_topic

services:
  outside:
    google_project: {is: scope, title: Project, icon: folder, values: ["{project_id}"]}
    google_folder: {title: Folder, icon: folder}
    google_compute_external_vpn_gateway: {title: Peer VPN gateway, icon: router, at: outside, called: [external_gateway]}
  network:
    google_compute_network: {is: network, title: VPC network}
    google_compute_subnetwork: {is: subnet, values: ["{ip_cidr_range}", "{region}"]}
    google_compute_router_nat: {title: Cloud NAT, icon: arrow-right-left, at: gateway, exit: nat, values: ["{region}"]}
    google_compute_ha_vpn_gateway, google_compute_vpn_gateway: {title: VPN gateway, icon: shield-check, at: gateway, values: ["{region}"]}
    google_compute_interconnect_attachment: {title: Interconnect attachment, icon: cable, at: gateway, values: ["{region}"]}
    google_network_connectivity_hub: {title: Connectivity hub, icon: waypoints, at: outside}
    google_vpc_access_connector: {title: VPC connector, icon: plug, values: ["{ip_cidr_range}"]}
    google_compute_service_attachment: {title: Service attachment, icon: plug, ignore: [nat_subnets]}
    google_compute_global_forwarding_rule, google_compute_forwarding_rule: {title: Load balancer, icon: network, values: ["{load_balancing_scheme}"], called: [ilb], forwards: true}
    google_dns_managed_zone: {title: DNS zone, icon: signpost, values: ["{dns_name}"], minor: true}
    google_dns_response_policy: {title: DNS response policy, icon: signpost}
  compute:
    google_compute_instance, google_compute_instance_from_template: {title: VM instance, icon: server, values: ["{machine_type}"]}
    google_compute_instance_group_manager, google_compute_region_instance_group_manager: {title: Instance group, icon: server, values: ["size {target_size}", "{version.instance_template machine_type}"]}
    google_container_cluster: {is: cluster, title: GKE cluster, icon: ship-wheel, values: ["{location}"], members: [<google_container_node_pool.cluster]}
    google_container_node_pool: {title: Node pool, icon: server, values: ["{autoscaling.min_node_count}–{autoscaling.max_node_count}", "{node_config.machine_type}"]}
    google_cloud_run_v2_service, google_cloud_run_service: {title: Cloud Run service, icon: container, values: ["{location}"], keep: [template.metadata.annotations, template.annotations]}
    google_cloud_run_v2_job: {title: Cloud Run job, icon: container, values: ["{location}"]}
    google_cloudfunctions_function: {title: Cloud Function, icon: square-function, values: ["{runtime}"]}
    google_cloudfunctions2_function: {title: Cloud Function, icon: square-function, values: ["{build_config.runtime}"]}
    google_app_engine_application: {title: App Engine, icon: app-window}
    google_artifact_registry_repository: {title: Artifact Registry, icon: package, values: ["{format}"], minor: true}
    google_cloudbuild_trigger: {title: Cloud Build trigger, icon: hammer, aside: Build pipelines}
    google_dataproc_cluster: {title: Dataproc cluster, icon: boxes}
    google_composer_environment: {title: Composer, icon: workflow}
  database:
    google_sql_database_instance: {title: Cloud SQL, icon: database, values: ["{database_version}", "{settings.tier}"]}
    google_alloydb_cluster: {title: AlloyDB, icon: database}
    google_spanner_instance: {title: Spanner, icon: database, values: ["{config}"]}
    google_bigtable_instance: {title: Bigtable, icon: table}
    google_firestore_database: {title: Firestore, icon: table}
    google_redis_instance, google_redis_cluster, google_memcache_instance: {title: Memorystore, icon: database-zap, values: ["{memory_size_gb} GB"]}
    google_bigquery_data_transfer_config: {title: BigQuery transfer, icon: clock, minor: true}
    google_discovery_engine_search_engine: {title: Vertex AI Search, icon: search}
    google_discovery_engine_data_store: {title: Search data store, icon: database}
    google_bigquery_dataset: {title: BigQuery dataset, icon: warehouse, values: ["{location}"]}
  storage:
    google_storage_bucket: {title: Storage bucket, icon: archive, values: ["{location}"], called: [gs, resource]}
    google_filestore_instance: {title: Filestore, icon: folder, values: ["{tier}"]}
    google_logging_project_bucket_config: {title: Log bucket, icon: scroll-text, identity: [bucket_id], called: [bucket], aside: Monitoring}
  messaging:
    google_pubsub_topic: {title: Pub/Sub topic, icon: megaphone}
    google_pubsub_subscription: {title: Pub/Sub subscription, icon: list-ordered, forwards: true}
    google_cloud_tasks_queue: {title: Task queue, icon: list-ordered}
    google_cloud_scheduler_job: {title: Scheduler job, icon: clock, values: ["{schedule}"], forwards: true}
    google_eventarc_trigger: {title: Eventarc trigger, icon: clock, forwards: true}
    google_workflows_workflow: {title: Workflow, icon: workflow}
    google_dataflow_job: {title: Dataflow job, icon: activity}
  security:
    google_compute_firewall_policy: {title: Firewall policy, icon: brick-wall}
    google_compute_security_policy: {title: Cloud Armor, icon: brick-wall, minor: true}
    google_secret_manager_secret: {title: Secret, icon: key-round, minor: true}
    google_kms_key_ring: {title: Key ring, icon: key-round, values: ["{location}"], minor: true}
    google_access_context_manager_service_perimeter: {title: Service perimeter, icon: shield-check}

support:
  IAM:
    google_service_account: {badge: service account}
    google_project_iam_*: {owner: [project]}
    google_*_iam_member, google_*_iam_binding, google_*_iam_policy, google_*_iam_audit_config, google_*_iam_custom_role: {}
    google_iam_*, google_service_account_*, google_cloud_identity_*: {}
  Project settings:
    google_project_*, google_compute_project_*, google_compute_shared_vpc_*: {owner: [project, service_project]}
    google_cloud_quotas_*, google_iap_*, google_org_policy_*, google_tags_*, google_essential_contacts_contact, google_billing_*, google_resource_manager_*: {owner: [parent]}
  Firewall:
    google_compute_firewall: {owner: [network], badge: firewall rule}
    google_compute_firewall_policy_*: {owner: [firewall_policy]}
    google_compute_network_firewall_policy, google_compute_region_network_firewall_policy: {badge: firewall policy}
  Routing:
    google_compute_route, google_compute_network_peering, google_compute_network_peering_routes_config, google_service_networking_peered_dns_domain: {owner: [network]}
    google_service_networking_connection: {owner: [network], badge: private services access}
    google_compute_router:
      owner: [<google_compute_router_nat.router, <google_compute_vpn_tunnel.router, <google_compute_interconnect_attachment.router, network]
      badge: router
    google_compute_router_*: {owner: [vpn_tunnel, interface, router]}
    google_compute_vpn_tunnel: {owner: [vpn_gateway, target_vpn_gateway], badge: tunnel, ignore: [shared_secret]}
    google_network_connectivity_spoke, google_network_connectivity_group: {owner: [hub]}
    google_compute_address, google_compute_global_address: {badge: address, called: [range]}
  Load balancing:
    google_compute_*target_*_proxy, google_compute_*url_map, google_compute_*health_check, google_compute_target_pool, google_compute_*ssl_policy: {}
    google_compute_backend_service, google_compute_region_backend_service, google_compute_backend_bucket: {badge: backend}
    google_compute_*network_endpoint_group: {owner: [cloud_run, cloud_function]}
    google_compute_instance_group: {owner: [instances]}
  Certificates:
    google_compute_*ssl_certificate, google_certificate_manager_certificate: {badge: certificate}
    google_certificate_manager_*: {}
  DNS:
    google_dns_record_set: {owner: [managed_zone], badge: record}
    google_dns_response_policy_rule: {owner: [response_policy], badge: rule}
    google_dns_policy: {owner: [networks]}
  Keys:
    google_kms_crypto_key: {owner: [key_ring], badge: key}
    google_secret_manager_secret_version: {owner: [secret], ignore: [secret_data]}
  Compute settings:
    google_compute_instance_template, google_compute_region_instance_template, google_compute_resource_policy: {}
    google_compute_disk, google_compute_region_disk: {badge: disk}
    google_compute_autoscaler, google_compute_region_autoscaler: {owner: [target], badge: autoscaler}
  Database settings:
    google_sql_database, google_spanner_database: {owner: [instance], badge: database}
    google_sql_*: {owner: [instance]}
    google_alloydb_instance: {owner: [cluster], badge: instance}
    google_bigquery_table: {owner: [dataset_id], badge: table}
    google_bigquery_routine, google_bigquery_dataset_access: {owner: [dataset_id]}
    google_bigquery_job, google_bigquery_connection, google_bigquery_reservation*: {}
    google_bigtable_table: {owner: [instance_name], badge: table}
  Storage settings:
    google_storage_bucket_object: {owner: [bucket], ignore: [content]}
    google_storage_notification, google_storage_managed_folder: {owner: [bucket]}
  Monitoring:
    google_logging_*_sink: {title: Log sink, icon: scroll-text, aside: Monitoring}
    google_monitoring_*, google_logging_*: {}

arrows:
  - {on: google_compute_network_peering, kind: peering, from: [network], to: [peer_network], both: true}
  - {on: google_network_connectivity_spoke, kind: peering, from: [hub], to: [linked_vpc_network, linked_vpn_tunnels, linked_interconnect_attachments], both: true}
  - {on: google_compute_vpn_tunnel, kind: peering, from: [peer_external_gateway, peer_gcp_gateway], to: [vpn_gateway], both: true, label: [VPN]}
  - {on: google_compute_route, kind: route, from: [network], to: [next_hop_instance, next_hop_ilb, next_hop_vpn_tunnel], unless: {next_hop_gateway: "*"}, label: ["{dest_range}"]}
  - {on: google_compute_router_nat, kind: route, from: [router network <google_compute_subnetwork.network], to: [.], when: {source_subnetwork_ip_ranges_to_nat: ALL_*}, same: region}
  - {on: google_compute_router_nat, kind: route, from: [subnetwork.name], to: [.]}

  - {on: "google_compute_backend_service, google_compute_region_backend_service", kind: traffic, from: [.], to: [backend.group], label: [":{backend.group named_port.port}"]}
  - {on: google_compute_backend_bucket, kind: traffic, from: [.], to: [bucket_name]}
  - {on: google_compute_target_pool, kind: traffic, from: [.], to: [instances, <google_compute_*instance_group_manager.target_pools]}

  - {on: google_pubsub_subscription, kind: flow, from: [topic], to: [.]}
  - {on: google_pubsub_subscription, kind: flow, from: [.], to: [push_config.push_endpoint, bigquery_config.table, cloud_storage_config.bucket]}
  - {on: google_pubsub_subscription, kind: flow, from: [.], to: [dead_letter_policy.dead_letter_topic], label: [failures]}
  - {on: google_storage_notification, kind: flow, from: [bucket], to: [topic]}
  - {on: google_cloudfunctions_function, kind: flow, from: [event_trigger.resource], to: [.]}
  - {on: google_cloudfunctions2_function, kind: flow, from: [event_trigger.pubsub_topic, event_trigger.event_filters], to: [.]}
  - {on: google_eventarc_trigger, kind: flow, from: [transport.pubsub.topic, matching_criteria], to: [.]}
  - {on: google_eventarc_trigger, kind: flow, from: [.], to: [destination.cloud_run_service.service, destination.workflow, destination.cloud_function, destination.gke.cluster]}
  - {on: google_cloud_scheduler_job, kind: flow, from: [.], to: [pubsub_target.topic_name, http_target.uri]}
  - {on: google_cloud_tasks_queue, kind: flow, from: [.], to: [http_target.uri_override.host]}
  - {on: google_workflows_workflow, kind: flow, from: [.], to: [source_contents]}
  - {on: google_bigquery_data_transfer_config, kind: flow, from: [.], to: [destination_dataset_id]}
  - {on: google_discovery_engine_search_engine, kind: flow, from: [data_store_ids], to: [.]}
  - {on: google_logging_*_sink, kind: flow, from: [.], to: [destination]}

  - {on: google_dns_managed_zone, kind: uses, from: [.], to: [private_visibility_config.networks, peering_config.target_network]}
  - {on: google_dns_response_policy, kind: uses, from: [.], to: [networks]}

data:
  project: google_project
  database: >-
    google_sql_database_instance, google_sql_database, google_alloydb_cluster, google_spanner_instance, google_spanner_database,
    google_bigtable_instance, google_firestore_database
  dataset: google_bigquery_dataset, google_healthcare_dataset
  table: google_bigquery_table, google_bigtable_table
  cache: google_redis_instance, google_redis_cluster, google_memorystore_instance
  disk: google_compute_disk, google_compute_region_disk
  bucket: google_storage_bucket
  file system: google_filestore_instance, google_netapp_volume, google_parallelstore_instance
  queue: google_cloud_tasks_queue
  subscription: google_pubsub_subscription
  broker: google_managed_kafka_cluster
  topic: google_managed_kafka_topic
  key: google_kms_crypto_key, google_kms_crypto_key_version, google_privateca_certificate_authority
  secret: google_secret_manager_secret, google_secret_manager_regional_secret
  repository: google_artifact_registry_repository, google_sourcerepo_repository
  log bucket: google_logging_project_bucket_config
  vault: google_backup_dr_backup_vault
  snapshot: google_compute_snapshot, google_filestore_backup, google_alloydb_backup

shows:
  google_*: [region, zone, location, machine_type, tier, runtime, ip_cidr_range, database_version, schedule]
  google_compute_instance: [boot_disk.initialize_params.image, boot_disk.initialize_params.type]
  google_compute_*instance_template: [disk.source_image, disk.disk_type]
  google_compute_disk, google_compute_region_disk: [type, image]
  google_compute_subnetwork: [secondary_ip_range.ip_cidr_range]
  google_compute_firewall: [source_ranges, destination_ranges, allow.protocol, allow.ports, deny.protocol, deny.ports]
  google_compute_route: [dest_range]
  google_compute_*forwarding_rule: [port_range, ports]
  google_container_cluster:
    [min_master_version, node_version, node_locations, release_channel.channel, node_config.machine_type,
    master_authorized_networks_config.cidr_blocks.cidr_block]
  google_container_node_pool: [version, node_locations, node_config.disk_type, node_config.image_type, node_config.guest_accelerator.type]
  google_sql_database_instance: [settings.disk_type, settings.edition, settings.availability_type, settings.ip_configuration.authorized_networks.value]
  google_redis_instance: [redis_version]
  google_cloud_run_service: [template.spec.containers.image]
  google_cloud_run_v2_service: [template.containers.image]
  google_cloud_run_v2_job: [template.template.containers.image]
  google_cloudfunctions2_function: [service_config.available_memory]
  google_composer_environment: [config.software_config.image_version]
  google_storage_bucket: [storage_class]
  google_project_service: [service]

inert: >-
  description, tags_all, timeouts, deletion_protection*, *retention*, *maintenance*, *backup*, *timeout*, *monitoring*, *logging*,
  labels, *_labels, machine_type, boot_disk, metadata_startup_script, autoscaling, node_count, target_size, lifecycle_rule, versioning, version_template

scopes:
  project: [project]
  region: [region]
  zone: [zone]

named_by:
  google_project: project_id
  google_compute_network: name
  google_storage_bucket: name
  google_pubsub_topic: name
  google_pubsub_subscription: name
  google_secret_manager_secret: secret_id
  google_sql_database_instance: name

import_ids:
  google_storage_bucket, google_pubsub_topic, google_pubsub_subscription, google_sql_database_instance: "{name}"
  google_compute_network, google_compute_firewall, google_dns_managed_zone: "{name}"
  google_compute_subnetwork, google_compute_instance, google_compute_disk, google_container_cluster: "*/{name}"
  google_bigquery_dataset: "{dataset_id}"
  google_secret_manager_secret: "{secret_id}"
  google_project: "{project_id}"
  google_service_account: "*{account_id}@*"

names:
  google_project: {key: [project_id]}
  google_storage_bucket: {key: [name]}
  google_service_account: {key: [account_id], in: [project]}
  google_project_iam_custom_role: {key: [role_id], in: [project]}
  google_organization_iam_custom_role: {key: [org_id, role_id]}
  google_iam_workload_identity_pool: {key: [workload_identity_pool_id], in: [project]}
  google_compute_network, google_compute_firewall, google_compute_route, google_compute_global_address, google_compute_global_forwarding_rule:
    {key: [name], in: [project]}
  google_compute_backend_service, google_compute_backend_bucket, google_compute_url_map, google_compute_health_check, google_compute_security_policy:
    {key: [name], in: [project]}
  google_compute_target_http_proxy, google_compute_target_https_proxy, google_compute_instance_template, google_compute_ssl_certificate:
    {key: [name], in: [project]}
  google_compute_managed_ssl_certificate: {key: [name], in: [project], as: google_compute_ssl_certificate}
  google_compute_subnetwork, google_compute_router, google_compute_address, google_compute_forwarding_rule, google_compute_region_backend_service:
    {key: [name], in: [project, region]}
  google_compute_region_instance_template, google_compute_region_instance_group_manager, google_redis_instance, google_cloudfunctions_function:
    {key: [name], in: [project, region]}
  google_cloud_scheduler_job, google_vpc_access_connector: {key: [name], in: [project, region]}
  google_compute_instance, google_compute_disk, google_compute_instance_group, google_compute_instance_group_manager: {key: [name], in: [project, zone]}
  google_container_cluster, google_cloud_run_v2_service, google_cloud_run_v2_job, google_cloudfunctions2_function, google_kms_key_ring:
    {key: [location, name], in: [project]}
  google_cloud_run_service: {key: [location, name], in: [project], as: google_cloud_run_v2_service}
  google_container_node_pool: {key: [cluster, name], within: [location], in: [project]}
  google_artifact_registry_repository: {key: [location, repository_id], in: [project]}
  google_dns_managed_zone, google_sql_database_instance, google_spanner_instance, google_pubsub_topic, google_pubsub_subscription: {key: [name], in: [project]}
  google_dns_record_set: {key: [managed_zone, type, name], in: [project]}
  google_sql_database: {key: [instance, name], in: [project]}
  google_sql_user: {key: [instance, name], within: [host], in: [project]}
  google_bigquery_dataset: {key: [dataset_id], in: [project]}
  google_bigquery_table: {key: [dataset_id, table_id], in: [project]}
  google_secret_manager_secret: {key: [secret_id], in: [project]}
  google_kms_crypto_key: {key: [key_ring, name]}

ranges:
  google_compute_subnetwork: {key: [network], in: [project], addresses: [ip_cidr_range, secondary_ip_range.ip_cidr_range]}

controls:
  the role's members:
    google_*_iam_binding: {all_but: [members], in: [project]}
    google_*_iam_member: {all_but: [member], in: [project], part: true}
  the IAM policy:
    google_*_iam_policy: {all_but: [policy_data], in: [project]}
    google_*_iam_binding, google_*_iam_member: {all_but: [role, condition, member, members], in: [project], part: true}
  the dataset's access:
    google_bigquery_dataset: {key: [dataset_id], inline: access, in: [project]}
    google_bigquery_dataset_access, google_bigquery_dataset_iam_member, google_bigquery_dataset_iam_binding: {key: [dataset_id], in: [project], part: true}
  the project's metadata:
    google_compute_project_metadata: {all_but: [metadata], in: [project]}
    google_compute_project_metadata_item: {all_but: [key, value], in: [project], part: true}
