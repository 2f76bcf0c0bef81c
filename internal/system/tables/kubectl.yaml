aside: Kubernetes settings
