#!/usr/bin/env bash
# A mock tool call's round trip beside a bare WebSocket echo, and the memory of a long call.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

go -C "$root" test -run '^$' -bench 'ToolRoundTrip|LongCall' ./pkg/live >"$work/results"
awk '
  function against(ratio, most) {
    if (ratio > most) missed = 1
    return sprintf("%.2fx (%s %sx)", ratio, ratio > most ? "MISSED" : "target", most)
  }
  /^Benchmark/ { for (i = 4; i <= NF; i += 2) metric[$i] = $(i - 1) }
  END {
    call = metric["call-µs"]; echo = metric["echo-µs"]; early = metric["KiB-at-1000"]; late = metric["KiB-at-10000"]
    printf "run, tool round trip: %s, %d µs against %d µs\n", against(call / echo, 3), call, echo
    printf "run, memory at turn 10,000: %s, %d KiB against %d KiB at turn 1,000\n", against(late / early, 1.1), late, early
    exit missed
  }' "$work/results" || missed=1
