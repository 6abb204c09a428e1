#!/usr/bin/env bash
# adk-sim prove beside gojq, which only reads and reprints the same spec.
# A search that is not exhaustive exits 3, and so fails the benchmark.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

pharmacy=$corpus/conversation/pharmacy.json
adk-sim prove --exit-zero "$pharmacy" | gojq -e .exhaustive >/dev/null # its error would hide status 3
compare "prove pharmacy" 200 128 "adk-sim prove --exit-zero $pharmacy" "gojq . $pharmacy"

gojq -n '{name: "chain", require: ["s12"], stages: [
  (range(12) | {id: "s\(.)", collect: ["slot\(.)"], repair: {escalate_to: "help"}, next: [{to: "s\(. + 1)", when: "always"}]}),
  {id: "s12", commit: {tool: "book", when: {is_true: "yes"}}, done: {called_ok: "book"}},
  {id: "help", terminal: true, join: "any"}]}' >"$work/chain.json"
compare "prove a chain of 12 slots with repair" - 128 "adk-sim prove $work/chain.json" "gojq . $work/chain.json"
