#!/usr/bin/env bash
# A task scenario at the limits of a call, beside one an eighth as long. Linear time is at most 8x.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

# spec TASKS prints a spec whose scenario has each task pay 32 times.
spec() {
  # shellcheck disable=SC2016 # jq's variables
  gojq -cn --argjson tasks "$1" '
    def command(c): {event: "command", command: c};
    def payment($task; $id):
      command({action: "invoke", task: $task, tool: "pay", args: {key: $id}}),
      command({action: "decide", operation: $id, approve: true}),
      {event: "expect", operations: {($id): "succeeded"}, tasks: [{task: $task, status: "running"}]};
    {name: "till",
     skills: [{name: "till", version: "1", tools: [{name: "pay", effect: {kind: "commit", idempotency_argument: "key"}}]}],
     task_scenarios: [{name: "long", steps: [range($tasks) as $t
       | command({action: "start", skill: "till"}), payment("task-\($t + 1)"; "operation-\($t * 32 + range(32) + 1)")]}]}'
}
spec 64 >"$work/full.json"
spec 8 >"$work/eighth.json"

compare 'tasks, 2,048 operations against 256' 8 - "adk-sim $work/full.json" "adk-sim $work/eighth.json"
