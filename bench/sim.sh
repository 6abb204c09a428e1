#!/usr/bin/env bash
# adk-sim beside gojq, which only reads and reprints the same scripts.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

for spec in conversation/trattoria flow/collections; do
  # shellcheck disable=SC2016 # jq's variables
  stream 20000 '.tests[]?, .scenarios[]?' "$corpus/$spec.json" |
    gojq -cn 'foreach inputs as $script (0; . + 1; "\(.)" as $n | $script | .name += $n)' >"$work/scripts.ndjson"
  compare "replay 20,000 scripts of $spec" 1 100 \
    "adk-sim $corpus/$spec.json --scripts $work/scripts.ndjson" "gojq -c . $work/scripts.ndjson"
done
