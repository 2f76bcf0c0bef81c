shows:
  helm_release: [version]
