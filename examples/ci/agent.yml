# Copy this to .github/workflows/, and the Makefile beside it to your repository's root.
# Every change is tested. A push to main moves the label staging. Running the workflow
# by hand releases staging to prod, or rolls prod back.
#
# Set these repository variables: ADK_VERSION (a tag or commit), ADK_BUNDLES
# (gs://BUCKET/PREFIX) and WORKLOAD_IDENTITY_PROVIDER.
name: agent

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:
    inputs:
      target:
        description: What to do to prod
        type: choice
        options: [release, rollback]

permissions:
  contents: read

env:
  ADK_MODULE: github.com/adk/adk
  ADK_VERSION: ${{ vars.ADK_VERSION }}

jobs:
  test:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - &go
        uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - &install
        name: Install adk
        run: |
          go install "$ADK_MODULE"/cmd/adk-{check,sim,bundle}"@$ADK_VERSION"
          source=$(go list -m -f '{{.Dir}}' "$ADK_MODULE@$ADK_VERSION")
          install "$source/scripts/promote" "$(go env GOPATH)/bin"
      - run: make test FORMAT=github

  ship:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    # Give the environment "prod" reviewers, and a release waits for one.
    environment: ${{ inputs.target && 'prod' || 'staging' }}
    # One push at a time, so that an older commit cannot reach staging last.
    concurrency: ${{ inputs.target || 'stage' }}
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - *go
      - *install
      - uses: google-github-actions/auth@v2
        with:
          workload_identity_provider: ${{ vars.WORKLOAD_IDENTITY_PROVIDER }}
      - run: make "$TARGET" FORMAT=github ADK_BUNDLES="${ADK_BUNDLES:?set this repository variable}"
        env:
          TARGET: ${{ inputs.target || 'stage' }}
          ADK_BUNDLES: ${{ vars.ADK_BUNDLES }}
