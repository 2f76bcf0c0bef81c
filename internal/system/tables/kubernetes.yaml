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
