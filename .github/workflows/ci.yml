name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/conflictlint-dev
          key: tools-${{ hashFiles('Makefile') }}
      - run: .ci/run

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Lint the faulty sample
        id: sample
        uses: ./
        continue-on-error: true
        with:
          working-directory: examples/operator
          sarif-file: conflictlint.sarif
      - name: Expect its findings
        env:
          OUTCOME: ${{ steps.sample.outcome }}
        run: |
          test "$OUTCOME" = failure
          jq -e '.runs[0].results | length > 0' examples/operator/conflictlint.sarif
