- id: refgraph-check
  name: refgraph check
  description: Find undeclared names, cycles and unused declarations in the directories of the changed files.
  language: golang
  entry: refgraph check
  files: \.(tf|tofu)(\.json)?$
  # One process, so that a directory is checked once.
  require_serial: true

- id: refgraph-diagram
  name: refgraph diagram
  description: Keep the diagram in README.md up to date.
  language: golang
  entry: refgraph graph --inject README.md
  files: \.(tf|tofu|tfvars)(\.json)?$|^README\.md$
  pass_filenames: false
