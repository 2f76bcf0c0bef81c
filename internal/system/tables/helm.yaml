beside: kubernetes
endpoint: [kubernetes.host]
places: {namespace: scope}

services:
  compute:
    helm_release: {title: Helm release, icon: ship-wheel, values: ["{chart}", "{version}"], makes_box: create_namespace}

shows:
  helm_release: [version]
