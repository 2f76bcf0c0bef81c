names:
  google_organization: {as: "organizations/{org_id}", is_scope: true}
  google_folder: {as: "folders/{folder_id}", is_scope: true, in: {parent: "google_folder, google_organization"}}
  google_project: {as: "projects/{project_id}", is_scope: true, in: {folder_id: google_folder, org_id: google_organization}}
  google_service_account: {as: "{account_id}@{project}.iam.gserviceaccount.com"}
  google_project_iam_custom_role: {as: "projects/{project}/roles/{role_id}"}
  google_organization_iam_custom_role: {as: "organizations/{org_id}/roles/{role_id}"}
  google_storage_bucket: {as: "gs://{name}", id: name}
  google_storage_managed_folder: {in: {bucket: google_storage_bucket}}
  google_bigquery_table: {in: {dataset_id: google_bigquery_dataset}}
  google_kms_crypto_key: {in: {key_ring: google_kms_key_ring}}
  google_spanner_database: {in: {instance: google_spanner_instance}}
  google_bigtable_table: {in: {instance_name: google_bigtable_instance}}
  google_cloud_run_service: {also: [google_cloud_run_v2_service, google_cloudfunctions2_function]}
  google_cloud_run_v2_service: {also: [google_cloud_run_service, google_cloudfunctions2_function]}

identities: google_service_account

runs_as:
  google_compute_instance, google_compute_instance_template, google_compute_region_instance_template: [service_account.email]
  google_compute_instance_from_template: [service_account.email, source_instance_template service_account.email]
  google_compute_instance_group_manager, google_compute_region_instance_group_manager: [version.instance_template service_account.email]
  google_container_cluster: [node_config.service_account, node_pool.node_config.service_account, cluster_autoscaling.auto_provisioning_defaults.service_account]
  google_container_node_pool: [node_config.service_account]
  google_cloud_run_service: [template.spec.service_account_name]
  google_cloud_run_v2_service, google_cloud_run_v2_worker_pool: [template.service_account]
  google_cloud_run_v2_job: [template.template.service_account]
  google_cloudfunctions_function, google_dataflow_job: [service_account_email]
  google_cloudfunctions2_function: [service_config.service_account_email]
  google_app_engine_standard_app_version, google_app_engine_flexible_app_version: [service_account]
  google_cloudbuild_trigger, google_eventarc_trigger, google_workflows_workflow, google_storage_transfer_job: [service_account]
  google_cloud_scheduler_job, google_cloud_tasks_queue: [http_target.oauth_token.service_account_email, http_target.oidc_token.service_account_email]
  google_pubsub_subscription: [push_config.oidc_token.service_account_email, bigquery_config.service_account_email, cloud_storage_config.service_account_email]
  google_bigquery_data_transfer_config: [service_account_name]
  google_composer_environment: [config.node_config.service_account]
  google_dataproc_cluster: [cluster_config.gce_cluster_config.service_account]
stands_in: google_compute_instance_template, google_compute_region_instance_template

definitions:
  google_project_iam_custom_role, google_organization_iam_custom_role: {actions: {permissions: ""}}

grants:
  - {on: google_*_iam_member, from: [member], allows: [role], if: &condition {condition.expression: ""}}
  - {on: google_*_iam_binding, from: [members], allows: [role], if: *condition}
  - {on: google_*_iam_policy, document: policy_data, each: bindings, from: [members], allows: [role], if: *condition}
  - on: google_bigquery_dataset
    each: access
    from: &readers [user_by_email, group_by_email, domain, special_group, iam_member]
    to: {.: ""}
    allows: [role]
    if: *condition
  - {on: google_bigquery_dataset_access, from: *readers, to: {dataset_id: google_bigquery_dataset}, allows: [role], if: *condition}
  - {on: "google_storage_bucket_access_control, google_storage_default_object_access_control", from: [entity], to: &bucket {bucket: google_storage_bucket}, allows: [role]}
  - {on: google_storage_object_access_control, from: [entity], to: *bucket, below: "/{object}", allows: [role]}
  # Each of these is ROLE:ENTITY.
  - {on: "google_storage_bucket_acl, google_storage_default_object_acl", each: role_entity, from: [""], to: *bucket, allows: [""]}
  - {on: google_storage_object_acl, each: role_entity, from: [""], to: *bucket, allows: [""]}
  - {on: google_storage_bucket_acl, when: {predefined_acl: &public "public*, authenticated*"}, to: *bucket, allows: [predefined_acl]}
  - {on: google_storage_bucket_acl, when: {default_acl: *public}, to: *bucket, allows: [default_acl]}
  - {on: google_storage_object_acl, when: {predefined_acl: *public}, to: *bucket, below: "/{object}", allows: [predefined_acl]}
  - {on: google_cloud_run_v2_service, when: {invoker_iam_disabled: "true"}, to: {.: ""}, gives: [roles/run.invoker]}
  - {on: google_cloud_run_service, when: {metadata.annotations.run.googleapis.com/invoker-iam-disabled: "true"}, to: {.: ""}, gives: [roles/run.invoker]}

gates:
  - {on: google_storage_bucket, when: {public_access_prevention: enforced}}
  - {on: google_storage_bucket, for: "*_acl, *_access_control", when: {uniform_bucket_level_access: "true"}}
  - {on: google_storage_managed_folder, when: {bucket public_access_prevention: enforced}}

  - {on: google_cloud_run_v2_service, when: {ingress: INGRESS_TRAFFIC_INTERNAL_ONLY}, only: &inside from inside its networks}
  - {on: google_cloud_run_service, when: {metadata.annotations.run.googleapis.com/ingress: internal}, only: *inside}
  - {on: google_cloudfunctions_function, when: {ingress_settings: ALLOW_INTERNAL_ONLY}, only: *inside}
  - {on: google_cloudfunctions2_function, when: {service_config.ingress_settings: ALLOW_INTERNAL_ONLY}, only: *inside}
  - on: google_cloud_run_v2_service
    when: {ingress: INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER}
    unless: &run {<google_compute_region_network_endpoint_group.cloud_run name: "*"}
    only: *inside
  - {on: google_cloud_run_service, when: {metadata.annotations.run.googleapis.com/ingress: internal-and-cloud-load-balancing}, unless: *run, only: *inside}
  - on: google_cloudfunctions_function
    when: {ingress_settings: ALLOW_INTERNAL_AND_GCLB}
    unless: &function {<google_compute_region_network_endpoint_group.cloud_function name: "*"}
    only: *inside
  - {on: google_cloudfunctions2_function, when: {service_config.ingress_settings: ALLOW_INTERNAL_AND_GCLB}, unless: *function, only: *inside}
  - {on: google_cloud_run_v2_service, when: {ingress: INGRESS_TRAFFIC_INTERNAL_LOAD_BALANCER}, through: &balancer a load balancer}
  - {on: google_cloud_run_service, when: {metadata.annotations.run.googleapis.com/ingress: internal-and-cloud-load-balancing}, through: *balancer}
  - {on: google_cloudfunctions_function, when: {ingress_settings: ALLOW_INTERNAL_AND_GCLB}, through: *balancer}
  - {on: google_cloudfunctions2_function, when: {service_config.ingress_settings: ALLOW_INTERNAL_AND_GCLB}, through: *balancer}

parts:
  document: {on: google_iam_policy, blocks: binding}
  pool: {on: google_iam_workload_identity_pool}
  pool's issuer: {on: google_iam_workload_identity_pool_provider, pool: workload_identity_pool_id, url: oidc.issuer_uri, condition: attribute_condition}

roles:
  roles/owner: {is: administrator, includes: [roles/editor, roles/viewer, roles/browser]}
  roles/editor: {is: administrator, includes: [roles/viewer]}
  roles/admin: {is: administrator, includes: [roles/writer, roles/reader]}
  roles/writer: {is: administrator, includes: [roles/reader]}
  # Each can grant any role where it is held.
  roles/resourcemanager.organizationAdmin, roles/resourcemanager.folderAdmin, roles/iam.securityAdmin: {is: administrator}
  roles/resourcemanager.folderIamAdmin, roles/resourcemanager.projectIamAdmin: {is: administrator}
  roles/storage.admin: {includes: [roles/storage.objectAdmin, roles/storage.objectUser, roles/storage.objectCreator, roles/storage.objectViewer]}
  roles/storage.objectAdmin: {includes: [roles/storage.objectUser, roles/storage.objectCreator, roles/storage.objectViewer]}
  roles/bigquery.admin: {includes: [roles/bigquery.dataOwner, roles/bigquery.dataEditor, roles/bigquery.dataViewer, roles/bigquery.jobUser, roles/bigquery.user]}
  roles/bigquery.dataOwner, OWNER: {includes: [roles/bigquery.dataOwner, roles/bigquery.dataEditor, roles/bigquery.dataViewer, OWNER, WRITER, READER]}
  roles/bigquery.dataEditor, WRITER: {includes: [roles/bigquery.dataEditor, roles/bigquery.dataViewer, WRITER, READER]}
  roles/bigquery.dataViewer, READER: {includes: [roles/bigquery.dataViewer, READER]}
  roles/pubsub.admin: {includes: [roles/pubsub.editor, roles/pubsub.publisher, roles/pubsub.subscriber, roles/pubsub.viewer]}
  roles/pubsub.editor: {includes: [roles/pubsub.publisher, roles/pubsub.subscriber, roles/pubsub.viewer]}
  roles/run.admin: {includes: [roles/run.developer, roles/run.invoker, roles/run.viewer]}
  roles/secretmanager.admin: {includes: [roles/secretmanager.secretAccessor, roles/secretmanager.viewer]}
  roles/artifactregistry.admin: {includes: [roles/artifactregistry.writer, roles/artifactregistry.reader]}
  roles/artifactregistry.writer: {includes: [roles/artifactregistry.reader]}

issuers:
  token.actions.githubusercontent.com: []
  gitlab.com: []
  app.terraform.io: []
