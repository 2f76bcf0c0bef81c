names:
  azurerm_resource_group: {as: "resourcegroups/{name}"}
  azurerm_management_group: {as: "managementgroups/{name}", is_scope: true, in: {parent_management_group_id: azurerm_management_group}}
  azurerm_subscription: {is_scope: true}
  azurerm_storage_container, azurerm_storage_share, azurerm_storage_queue:
    in: {storage_account_id: azurerm_storage_account, storage_account_name: azurerm_storage_account}
  azurerm_key_vault_secret, azurerm_key_vault_key, azurerm_key_vault_certificate: {in: {key_vault_id: azurerm_key_vault}}
  azurerm_virtual_machine: {also: [azurerm_linux_virtual_machine, azurerm_windows_virtual_machine]}
  azurerm_subnet: {in: {virtual_network_name: azurerm_virtual_network}}
  azurerm_servicebus_queue, azurerm_servicebus_topic: {in: {namespace_id: azurerm_servicebus_namespace}}
  azurerm_eventhub: {in: {namespace_id: azurerm_eventhub_namespace}}

identities: azurerm_user_assigned_identity

runs_as:
  azurerm_linux_virtual_machine, azurerm_windows_virtual_machine, azurerm_virtual_machine: &identity [identity.identity_ids]
  azurerm_linux_virtual_machine_scale_set, azurerm_windows_virtual_machine_scale_set: *identity
  azurerm_virtual_machine_scale_set, azurerm_orchestrated_virtual_machine_scale_set: *identity
  azurerm_container_app, azurerm_container_app_job, azurerm_container_group, azurerm_container_registry: *identity
  azurerm_linux_web_app, azurerm_windows_web_app, azurerm_app_service, azurerm_*_web_app_slot: *identity
  azurerm_linux_function_app, azurerm_windows_function_app, azurerm_function_app, azurerm_function_app_flex_consumption: *identity
  azurerm_logic_app_workflow, azurerm_logic_app_standard, azurerm_data_factory, azurerm_automation_account, azurerm_synapse_workspace: *identity
  azurerm_api_management, azurerm_application_gateway, azurerm_cognitive_account, azurerm_search_service, azurerm_disk_encryption_set: *identity
  azurerm_mssql_server, azurerm_postgresql_flexible_server, azurerm_mysql_flexible_server, azurerm_cosmosdb_account, azurerm_storage_account: *identity
  azurerm_kubernetes_cluster: [identity.identity_ids, kubelet_identity.user_assigned_identity_id]

definitions:
  azurerm_role_definition: {each: permissions, actions: {actions: not_actions, data_actions: not_data_actions}}

grants:
  - {on: azurerm_role_assignment, from: [principal_id], to: {scope: ""}, allows: [role_definition_name, role_definition_id], if: {condition: ""}}
  - {on: "azurerm_pim_active_role_assignment, azurerm_pim_eligible_role_assignment", from: [principal_id], to: {scope: ""}, allows: [role_definition_id]}
  - {on: azurerm_cosmosdb_sql_role_assignment, from: [principal_id], to: {scope: ""}, allows: [role_definition_id]}
  - {on: azurerm_redis_cache_access_policy_assignment, from: [object_id], to: {redis_cache_id: azurerm_redis_cache}, allows: [access_policy_name]}
  - on: azurerm_federated_identity_credential
    from: [subject]
    to: {parent_id: azurerm_user_assigned_identity, user_assigned_identity_id: azurerm_user_assigned_identity}
    gives: [sign in]
    if: {issuer: issuer}

  # A vault that uses roles ignores its access policies.
  - &policy
    on: azurerm_key_vault_access_policy
    unless: {key_vault_id rbac_authorization_enabled: "true", key_vault_id enable_rbac_authorization: "true"}
    from: [object_id]
    to: {key_vault_id: azurerm_key_vault}
    below: /secrets
    allows: [secret_permissions]
  - {<<: *policy, below: /keys, allows: [key_permissions]}
  - {<<: *policy, below: /certificates, allows: [certificate_permissions]}
  - {<<: *policy, below: /storage, allows: [storage_permissions]}
  - &inline
    on: azurerm_key_vault
    each: access_policy
    unless: {. rbac_authorization_enabled: "true", . enable_rbac_authorization: "true"}
    from: [object_id]
    to: {.: ""}
    below: /secrets
    allows: [secret_permissions]
  - {<<: *inline, below: /keys, allows: [key_permissions]}
  - {<<: *inline, below: /certificates, allows: [certificate_permissions]}
  - {<<: *inline, below: /storage, allows: [storage_permissions]}

  - {on: azurerm_storage_container, when: {container_access_type: "blob, container"}, to: {.: ""}, allows: [container_access_type]}
  - {on: azurerm_storage_account, when: {static_website: "*"}, to: {.: ""}, below: /$web, gives: [blob]}
  - {on: azurerm_storage_account_static_website, to: {storage_account_id: azurerm_storage_account}, below: /$web, gives: [blob]}
  - {on: azurerm_container_registry, when: {anonymous_pull_enabled: "true"}, to: {.: ""}, gives: [AcrPull]}

gates:
  - {on: azurerm_storage_container, when: {storage_account_id allow_nested_items_to_be_public: "false"}}
  - {on: azurerm_storage_container, when: {storage_account_name allow_nested_items_to_be_public: "false"}}
  - {on: azurerm_storage_container, when: {storage_account_id public_network_access_enabled: "false"}, only: &private through a private endpoint}
  - {on: azurerm_storage_container, when: {storage_account_name public_network_access_enabled: "false"}, only: *private}
  - {on: "azurerm_storage_account, azurerm_container_registry", when: {public_network_access_enabled: "false"}, only: *private}
  - {on: azurerm_storage_container, when: {storage_account_id network_rules.default_action: Deny}, only: &listed from the networks that its firewall lists}
  - {on: azurerm_storage_container, when: {storage_account_name network_rules.default_action: Deny}, only: *listed}
  - {on: azurerm_storage_container, when: {storage_account_id <azurerm_storage_account_network_rules.storage_account_id default_action: Deny}, only: *listed}
  - {on: azurerm_storage_container, when: {storage_account_name <azurerm_storage_account_network_rules.storage_account_id default_action: Deny}, only: *listed}
  - {on: azurerm_storage_account, when: {network_rules.default_action: Deny}, only: *listed}
  - {on: azurerm_storage_account, when: {<azurerm_storage_account_network_rules.storage_account_id default_action: Deny}, only: *listed}
  - {on: azurerm_container_registry, when: {network_rule_set.default_action: Deny}, only: *listed}

parts:
  group: {on: azurerm_resource_group}
  subscription: {on: azurerm_subscription, id: subscription_id}
  role: {on: azurerm_role_definition, name: name, id: role_definition_id}

roles:
  Owner:
    is: administrator
    id: 8e3af657-a8ff-443c-a75c-2fe8c4bcb635
    includes: [Contributor, Reader, User Access Administrator, Role Based Access Control Administrator, "actions:*"]
  Contributor: {is: administrator, id: b24988ac-6180-42a0-ab88-20f7382dd24c, includes: [Reader]}
  User Access Administrator: {is: administrator, id: 18d7d88d-d35e-4fb5-a5c3-7773c20a72d9, includes: [Reader]}
  Role Based Access Control Administrator: {is: administrator, id: f58310d9-a9f6-439a-9e8d-f62e7b41a168, includes: [Reader]}
  Reader: {id: acdd72a7-3385-48ef-bd42-f606fba81ae7}
  Azure Kubernetes Service RBAC Cluster Admin: {is: administrator}
  Storage Blob Data Owner: {includes: [Storage Blob Data Contributor, Storage Blob Data Reader]}
  Storage Blob Data Contributor: {includes: [Storage Blob Data Reader]}
  Key Vault Administrator: {includes: [Key Vault Secrets Officer, Key Vault Secrets User, Key Vault Reader]}
  Key Vault Secrets Officer: {includes: [Key Vault Secrets User]}
  AcrPush: {includes: [AcrPull]}
  container: {includes: [blob]}
