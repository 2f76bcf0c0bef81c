data:
  namespace: kubernetes_namespace, kubernetes_namespace_v1
  volume: kubernetes_persistent_volume, kubernetes_persistent_volume_v1, kubernetes_persistent_volume_claim, kubernetes_persistent_volume_claim_v1

shows:
  kubernetes_deployment, kubernetes_deployment_v1, kubernetes_stateful_set, kubernetes_stateful_set_v1: [spec.replicas, spec.template.spec.container.image]
  kubernetes_daemonset, kubernetes_daemon_set_v1, kubernetes_job, kubernetes_job_v1: [spec.template.spec.container.image]
  kubernetes_cron_job, kubernetes_cron_job_v1: [spec.schedule, spec.job_template.spec.template.spec.container.image]
  kubernetes_persistent_volume, kubernetes_persistent_volume_v1, kubernetes_persistent_volume_claim, kubernetes_persistent_volume_claim_v1:
    [spec.storage_class_name, spec.access_modes]
  kubernetes_service, kubernetes_service_v1: [spec.type, spec.load_balancer_source_ranges]

scopes:
  cluster: [host, config_context]
  kubeconfig: [config_path, config_paths]

names:
  kubernetes_namespace, kubernetes_namespace_v1: {key: [metadata.name], in: [cluster, kubeconfig], as: kubernetes_namespace}
  kubernetes_storage_class, kubernetes_storage_class_v1: {key: [metadata.name], in: [cluster, kubeconfig], as: kubernetes_storage_class}
  kubernetes_cluster_role, kubernetes_cluster_role_v1: {key: [metadata.name], in: [cluster, kubeconfig], as: kubernetes_cluster_role}
  kubernetes_secret, kubernetes_secret_v1: {key: [metadata.name], within: [metadata.namespace], in: [cluster, kubeconfig], as: kubernetes_secret}
  kubernetes_config_map, kubernetes_config_map_v1: {key: [metadata.name], within: [metadata.namespace], in: [cluster, kubeconfig], as: kubernetes_config_map}
  kubernetes_service_account, kubernetes_service_account_v1: {key: [metadata.name], within: [metadata.namespace], in: [cluster, kubeconfig], as: kubernetes_service_account}
