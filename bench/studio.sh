#!/usr/bin/env bash
# The Studio with 200 stages, beside itself with 10. It needs Node, npm and Chromium.
set -euo pipefail
cd "$(dirname "$0")/.."
make -s pkg/studio/web/node_modules/.package-lock.json
cd pkg/studio/web
npx playwright test --project bench
