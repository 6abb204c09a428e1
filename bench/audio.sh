#!/usr/bin/env bash
# The noise gate and speech detection on a minute of speech in noise, beside the clock.
# shellcheck source=bench/lib.sh
source "$(dirname "$0")/lib.sh"

speed=$(go -C "$root" test -run '^$' -bench GateAndVAD ./pkg/live/internal/audio |
  awk '$NF == "x-real-time" { printf "%d", $(NF - 1) }')
[[ $speed ]] || { echo 'this benchmark needs espeak-ng and sox' >&2; exit 2; }
verdict=target
((speed >= 100)) || verdict=MISSED missed=1
echo "gate and VAD: ${speed}x real time ($verdict 100x)"
