runs_as:
  kubernetes_service_account: [metadata.annotations.eks.amazonaws.com/role-arn, metadata.annotations.iam.gke.io/gcp-service-account, metadata.annotations.azure.workload.identity/client-id]
