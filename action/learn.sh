#!/usr/bin/env bash
# Runs `refgraph providers learn` on the providers that an earlier step has installed.
set -euo pipefail

# That event's token can write, and its cache is the base branch's, which all share.
if [ "${GITHUB_EVENT_NAME:-}" = pull_request_target ]; then
  echo "::warning::refgraph runs no provider for pull_request_target, and uses the facts that other runs have learnt."
  exit 0
fi

export XDG_CACHE_HOME="$RUNNER_TEMP/refgraph-cache"
"$RUNNER_TEMP/refgraph-bin/refgraph" providers learn -- "$INPUT_DIR" ||
  echo "::warning::refgraph could not learn the facts of every provider; the review says what it does not know."

# The cache is saved under a key made of its content, so only where it has changed.
tables="$XDG_CACHE_HOME/refgraph/providers"
if [ -d "$tables" ]; then
  echo "cache-key=refgraph-providers-$(cd "$tables" && find . -type f -exec cksum {} + | sort | cksum | tr ' ' -)" >>"$GITHUB_OUTPUT"
fi
