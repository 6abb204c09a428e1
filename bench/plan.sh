#!/usr/bin/env bash
# adk-plan beside gojq, on a finished spec and on a draft of it with many questions open.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

spec=$corpus/conversation/trattoria.json
gojq 'del(.name, .instruction, .voice, .greeting, .tools[].description, .conversation.overlays, .conversation.stages[].commit)' \
  "$spec" >"$work/draft.json"

compare 'plan, one spec' 2 - "adk-plan $spec" "gojq . $spec"
compare 'plan, one draft' 2 - "adk-plan $work/draft.json" "gojq . $work/draft.json"
