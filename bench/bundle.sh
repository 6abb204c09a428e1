#!/usr/bin/env bash
# adk-bundle beside gojq, and a label among 10,000 versions beside one among 10.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

spec=$corpus/conversation/trattoria.json
for count in 10 10000; do
  adk-bundle push "$spec" --name a --label prod --store "$work/$count" >/dev/null
  # Resolving a label must open none of these, so they can be empty.
  (cd "$work/$count/a/versions" && seq -f '%012g' 2 "$count" | sed 's/.*/&.json &.meta.json/' | xargs touch)
done

compare 'bundle, get by label' - - "adk-bundle get a:prod --store $work/10" "gojq . $spec"
compare 'bundle, 10,000 versions against 10' 1.25 - "adk-bundle get a:prod --store $work/10000" "adk-bundle get a:prod --store $work/10"
