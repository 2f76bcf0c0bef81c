# Runs one job for each root module that a pull request affects. GitHub allows
# 256 jobs in a matrix. Copy it to .github/workflows/, and pin refgraph's version.
name: Affected roots

on: pull_request

permissions:
  contents: read

jobs:
  roots:
    runs-on: ubuntu-latest
    outputs:
      dirs: ${{ steps.roots.outputs.dirs }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # for the merge base
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: go install github.com/refgraph/refgraph/cmd/refgraph@latest
      - id: roots
        shell: bash # with pipefail, so that a failure is not an empty list
        env:
          BASE: origin/${{ github.base_ref }}
        run: |
          dirs=$(refgraph roots --base "$BASE" --format json | jq -c '[.roots[]?.dir]')
          echo "dirs=$dirs" >> "$GITHUB_OUTPUT"

  validate:
    needs: roots
    if: needs.roots.outputs.dirs != '[]' # an empty matrix is an error
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        dir: ${{ fromJSON(needs.roots.outputs.dirs) }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: opentofu/setup-opentofu@v1
      - env:
          DIR: ${{ matrix.dir }}
        run: |
          if [ ! -d "$DIR" ]; then
            echo "This pull request deletes the root."
            exit 0
          fi
          tofu -chdir="$DIR" init -backend=false
          tofu -chdir="$DIR" validate
