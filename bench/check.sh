#!/usr/bin/env bash
# adk-check beside gojq, which only reads and reprints the same input.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

for spec in conversation/trattoria conversation/pharmacy skills/restaurant; do
  compare "check $spec" 2 - "adk-check $corpus/$spec.json" "gojq . $corpus/$spec.json"
done

# No two specs, and no two of their schemas, are alike.
# shellcheck disable=SC2016 # jq's variables
stream 10000 . "$corpus"/flow/*.json "$corpus/conversation/trattoria.json" |
  gojq -cn 'foreach inputs as $spec (0; . + 1; "\(.)" as $n | $spec | .name += $n
    | (.tools[]?.parameters, .extract[]?.schema | objects).title = $n)' >"$work/specs.ndjson"
compare "check 10,000 specs" 1 100 "adk-check $work/specs.ndjson" "gojq -c . $work/specs.ndjson"
