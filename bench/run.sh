#!/usr/bin/env bash
# A mock tool call's round trip beside a bare WebSocket echo, and the memory of a long call.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

# Runs differ with where the system puts each process, so the median of nine counts.
go -C "$root" test -run '^$' -bench ToolRoundTrip -count 9 ./cmd/adk-run/e2e |
  awk '/^Benchmark/ { print $5 / $7, $0 }' | sort -n >"$work/ratios"
sed -n '5s/^[^ ]* //p' "$work/ratios" >"$work/results"
go -C "$root" test -run '^$' -bench LongCall ./pkg/live >>"$work/results"
awk -v spread="$(awk 'NR == 1 { least = $1 } END { printf "%.2fx to %.2fx", least, $1 }' "$work/ratios")" '
  function against(ratio, most) {
    if (ratio > most) missed = 1
    return sprintf("%.2fx (%s %sx)", ratio, ratio > most ? "MISSED" : "target", most)
  }
  /^Benchmark/ { for (i = 4; i <= NF; i += 2) metric[$i] = $(i - 1) }
  END {
    call = metric["call-µs"]; echo = metric["echo-µs"]; early = metric["KiB-at-1000"]; late = metric["KiB-at-10000"]
    printf "run, tool round trip: %s, %d µs against %d µs, in runs from %s\n", against(call / echo, 3), call, echo, spread
    printf "run, memory at turn 10,000: %s, %d KiB against %d KiB at turn 1,000\n", against(late / early, 1.1), late, early
    exit missed
  }' "$work/results" || missed=1
