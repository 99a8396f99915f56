name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/cache@v4
        with:
          path: ~/.cache/gpu-infer-sys
          key: sdks-${{ hashFiles('scripts/sdks.lock') }}
          restore-keys: sdks-
      - run: .ci/run
