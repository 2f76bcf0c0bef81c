name: refgraph review
description: Comment on a pull request with the Terraform or OpenTofu arguments that its change reaches, without a plan.
branding:
  icon: git-pull-request
  color: purple

inputs:
  dir:
    description: The directory to review. Jobs on different directories keep separate comments.
    default: .
  base:
    description: The ref to compare with. Its history must be in the checkout (fetch-depth 0).
    default: origin/${{ github.base_ref }}
  fail-on:
    description: The kinds of finding that fail the step, separated by commas.
    default: ""
  token:
    description: A token that can write to pull requests. With one that cannot, the review goes to the step summary.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        # setup-go can key its cache only on files in the workspace.
        cache: false

    - name: Build refgraph
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go build -trimpath -buildvcs=false -o "$RUNNER_TEMP/refgraph-bin/" ./cmd/refgraph

    - name: Comment
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_DIR: ${{ inputs.dir }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
      run: |
        flags=(--base "$INPUT_BASE")
        if [ -n "$INPUT_FAIL_ON" ]; then
          flags+=(--fail-on "$INPUT_FAIL_ON")
        fi
        "$RUNNER_TEMP/refgraph-bin/refgraph" comment "${flags[@]}" -- "$INPUT_DIR"
