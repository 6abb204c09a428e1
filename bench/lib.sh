#!/usr/bin/env bash
# Sourced by each benchmark. It sets $corpus and $work, a scratch directory, puts
# bin/ on PATH, and makes the benchmark exit 1 if it missed a target.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
PATH=$root/bin:$PATH
# shellcheck disable=SC2034 # for the benchmarks
corpus=${ADK_CORPUS:?set it to the directory of the corpus}
work=$(mktemp -d)
missed=0
finish() {
  local status=$?
  rm -rf "$work"
  exit $((status ? status : missed))
}
trap finish EXIT

for program in hyperfine time; do
  type -P "$program" >/dev/null || { echo "the benchmarks need the program $program" >&2; exit 2; }
done

# stream COUNT FILTER FILE... prints COUNT lines, going round what jq's FILTER gives for the files.
stream() {
  gojq -cn --argjson count "$1" "[inputs | $2] as \$all | range(\$count) | \$all[. % (\$all | length)]" "${@:3}"
}

# compare LABEL MAX_RATIO MAX_MIB COMMAND PEER prints the ratio of their median times
# and COMMAND's peak memory. A target of - is none. Both are run with no shell, and
# must exit 0. They take turns for some seconds, since a machine's speed drifts.
compare() {
  local label=$1 max_ratio=$2 max_mib=$3 command=$4 peer=$5 until=$((SECONDS + 5)) round line
  rm -f "$work"/times-*.json
  for ((round = 0; round < 3 || SECONDS < until; round++)); do
    hyperfine --shell=none --style=none --warmup $((round == 0)) --runs 3 --export-json "$work/times-$round.json" \
      "$command" "$peer" 2>"$work/log" || { cat "$work/log" >&2; return 1; }
  done
  eval "command time -f %M -o \"\$work/peak\" $command" >/dev/null 2>&1
  # shellcheck disable=SC2016 # jq's variables
  line=$(gojq -rs --arg name "$label" --arg ratio "$max_ratio" --arg mib "$max_mib" --argjson peak "$(<"$work/peak")" '
    def short: (if . < 0.1 then 1000 else 100 end) as $scale | . * $scale | round / $scale;
    def against($target; $unit): "\(short)\($unit)" +
      if $target == "-" then "" elif . <= ($target | tonumber) then " (target \($target)\($unit))"
      else " (MISSED \($target)\($unit))" end;
    def pooled: {median: ([.[].times[]] | sort | .[length / 2 | floor]), cpu: (map(.user + .system) | add)};
    (map(.results) | transpose | map(pooled)) as [$ours, $peer]
    | "\($name): \($ours.median / $peer.median | against($ratio; "x"))"
      + ", \($ours.median * 1000 | short) ms against \($peer.median * 1000 | short) ms"
      + ", CPU \($ours.cpu / $peer.cpu | short)x"
      + ", peak \($peak / 1024 | round | against($mib; " MiB"))"' "$work"/times-*.json)
  echo "$line"
  [[ $line != *MISSED* ]] || missed=1
}
