#!/usr/bin/env bash
# adk-check beside ajv-cli, which checks a spec's shape against our schema and nothing else, and beside cat, the floor.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

npm install --silent --prefix "$work" ajv-cli@5.0.0
adk-check schema >"$work/schema.json"
for spec in conversation/trattoria skills/restaurant; do
  compare "check $spec, beside ajv" 0.05 - "adk-check $corpus/$spec.json" \
    "$work/node_modules/.bin/ajv validate --strict=false -s $work/schema.json -d $corpus/$spec.json"
  compare "check $spec, beside cat" - - "adk-check $corpus/$spec.json" "cat $corpus/$spec.json"
done
