#!/usr/bin/env bash
# Each command on ten times the input, beside itself on the smaller one.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

# agent STAGES TOOLS EVENTS prints a chain of stages, each with a slot, repair and a transition, and a test that walks it.
agent() {
  # shellcheck disable=SC2016 # jq's variables
  gojq -n --argjson stages "$1" --argjson tools "$2" --argjson events "$3" '
    {name: "scale", instruction: "Help.",
     tools: [range($tools) | {name: "book_\(.)", description: "Books.", response: {n: .},
       parameters: {type: "object", properties: {"arg\(.)": {type: "string"}}}}],
     extract: [{name: "heard", instruction: "Listen.", schema: {type: "object",
       properties: ([range($stages) | {"slot\(.)": {type: "string"}}] + [{yes: {type: "boolean"}}] | add)}}],
     conversation: {name: "scale", require: ["end"], stages: ([range($stages) | {id: "s\(.)", say: "Ask.", collect: ["slot\(.)"],
         repair: {escalate_after: 1000000},
         next: [{to: (if . + 1 < $stages then "s\(. + 1)" else "end" end), when: {is_set: "slot\(.)"}}]}]
       + [{id: "end", say: "Book.", allow: [range($tools) | "book_\(.)"],
           commit: {tool: "book_0", when: {is_true: "yes"}}, done: {called_ok: "book_0"}}])},
     tests: [{name: "walks", script: [{set: ([range($stages) | {"slot\(.)": "a"}] | add)},
       (range($events) | {set: {slot0: "v\(.)"}}, {user: "No."}, {expect: {active: ["end"], blocked: ["book_0"]}})]}]}'
}

# tenfold LABEL ARGUMENT... runs adk-ARGUMENT... on the two inputs.
tenfold() {
  compare "10x $1: ${*:2}" 12 - "adk-${*:2} $work/large.json" "adk-${*:2} $work/small.json"
}

for grown in stages tools events; do
  for size in small:500 large:5000; do
    stages=5 tools=5 events=5
    printf -v "$grown" %d "${size#*:}"
    agent "$stages" "$tools" "$events" >"$work/${size%:*}.json"
  done
  tenfold "$grown" check
  tenfold "$grown" patch --edit .name+=.name
  tenfold "$grown" plan
  tenfold "$grown" sim
  tenfold "$grown" gen graph
  tenfold "$grown" gen project --lang go
done

stream 500 . "$corpus"/flow/*.json >"$work/small.json"
stream 5000 . "$corpus"/flow/*.json >"$work/large.json"
for command in check 'patch --fix' plan sim 'gen graph'; do
  # shellcheck disable=SC2086 # a command and its subcommand
  tenfold specs $command
done
