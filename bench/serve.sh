#!/usr/bin/env bash
# 500 text calls at once, each with a tool call every half second, against the scripted Gemini server.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

go test -C "$root" -run '^$' -bench Serve -benchtime 1x ./cmd/adk-run/e2e >"$work/out" || { cat "$work/out"; exit 1; }
awk '/peak-MiB/ {
  for (i = 2; i <= NF; i++) metric[$i] = $(i - 1)
  printf "serve, 500 calls: no event lost, peak %d MiB (%s 512 MiB), tool round trip p99 %s ms against an echo of %s ms\n",
    metric["peak-MiB"], (metric["peak-MiB"] > 512 ? "MISSED" : "target"), metric["tool-p99-ms"], metric["echo-p99-ms"]
  exit (metric["peak-MiB"] > 512)
}' "$work/out"
