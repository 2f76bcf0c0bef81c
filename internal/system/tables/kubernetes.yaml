unversioned: true
endpoint: [host]
places: {namespace: scope}

services:
  outside:
    kubernetes_namespace: {is: scope, title: Namespace, icon: layers}
  network:
    kubernetes_service: {title: Service, icon: network, values: ["{spec.type}"], selects: spec.selector}
    kubernetes_ingress: {title: Ingress, icon: door-open, values: ["{spec.rule.host}"]}
  compute:
    kubernetes_deployment: {title: Deployment, icon: container, values: ["{spec.replicas} × pod"], labels: spec.template.metadata.labels}
    kubernetes_stateful_set: {title: StatefulSet, icon: container, values: ["{spec.replicas} × pod"], labels: spec.template.metadata.labels, ignore: [spec.service_name]}
    kubernetes_daemonset, kubernetes_daemon_set: {title: DaemonSet, icon: container, labels: spec.template.metadata.labels}
    kubernetes_pod: {title: Pod, icon: container, labels: metadata.labels}
    kubernetes_job: {title: Job, icon: container}
    kubernetes_cron_job: {title: CronJob, icon: clock, values: ["{spec.schedule}"]}

support:
  Kubernetes settings:
    kubernetes_secret: {badge: secret, called: [secret_ref, secret_key_ref], ignore: [data, binary_data]}
    kubernetes_config_map: {badge: config map, called: [config_map_ref, config_map_key_ref]}
    kubernetes_service_account: {badge: service account}
    kubernetes_persistent_volume_claim: {badge: volume}
    kubernetes_horizontal_pod_autoscaler: {owner: [spec.scale_target_ref], badge: autoscaler}
    kubernetes_role, kubernetes_role_binding, kubernetes_cluster_role, kubernetes_cluster_role_binding, kubernetes_network_policy: {}
    kubernetes_labels, kubernetes_annotations, kubernetes_manifest, kubernetes_storage_class, kubernetes_persistent_volume: {}
    kubernetes_resource_quota, kubernetes_limit_range, kubernetes_priority_class, kubernetes_pod_disruption_budget, kubernetes_config_map_v1_data: {}

arrows:
  - on: kubernetes_service
    kind: traffic
    from: [internet]
    to: [.]
    when: {spec.type: LoadBalancer}
    unless:
      metadata.annotations.service.beta.kubernetes.io/aws-load-balancer-internal: "*"
      metadata.annotations.service.beta.kubernetes.io/aws-load-balancer-scheme: internal
      metadata.annotations.service.beta.kubernetes.io/azure-load-balancer-internal: "true"
      metadata.annotations.networking.gke.io/load-balancer-type: "[Ii]nternal"
    label: [":{spec.port.port}"]
  # Its controller decides whether an ingress is public.
  - on: kubernetes_ingress
    kind: traffic
    from: [internet]
    to: [.]
    maybe: true
    unless:
      spec.ingress_class_name: "*internal*"
      metadata.annotations.kubernetes.io/ingress.class: "*internal*"
      metadata.annotations.alb.ingress.kubernetes.io/scheme: internal
  - {on: kubernetes_ingress, kind: traffic, from: [.], to: [spec.rule.http.path.backend, spec.default_backend, spec.backend]}
  - {on: kubernetes_service, kind: traffic, from: [.], to: [spec.selector], label: [":{spec.port.target_port}", ":{spec.port.port}"]}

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
