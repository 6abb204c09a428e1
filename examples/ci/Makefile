# Copy this beside your agent.json. It needs the adk commands and scripts/promote on PATH.
# Another store: make release ADK_BUNDLES=gs://BUCKET/PREFIX
SPEC ?= agent.json
NAME ?= agent
ADK_BUNDLES ?= bundles
FORMAT ?= text
MESSAGE ?= $(shell git log -1 --format='%h %s' 2>/dev/null)

# The recipes take these from the environment, so the shell never reads a commit's subject as code.
export SPEC NAME ADK_BUNDLES FORMAT MESSAGE

.PHONY: test stage diff release rollback

test:
	adk-check --strict --format "$$FORMAT" "$$SPEC"
	adk-sim --format "$$FORMAT" "$$SPEC"
	adk-sim prove --format "$$FORMAT" "$$SPEC"

stage: test
	adk-bundle push --format text --name "$$NAME" --label staging -m "$$MESSAGE" "$$SPEC"

diff:
	adk-bundle diff --format text "$$NAME:prod" "$$NAME:staging"

release:
	promote "$$NAME" staging prod

rollback:
	adk-bundle rollback --format text "$$NAME" prod
