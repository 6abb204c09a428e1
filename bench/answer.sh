#!/usr/bin/env bash
# adk-answer beside gojq: one answer, and then every default of a draft with its report.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

draft=$work/draft.json
gojq 'del(.name, .voice, .greeting, .conversation.overlays, .conversation.stages[].commit)' \
  "$corpus/conversation/trattoria.json" >"$draft"
echo '{"id": "name", "value": "bookings"}' >"$work/answers.json"

compare 'answer, one answer' 2 - "adk-answer $draft $work/answers.json" "gojq . $draft"
compare 'answer, all defaults' 2 - "adk-answer $draft --defaults --all --report" "gojq . $draft"
