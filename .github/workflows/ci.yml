# Everything that a change must pass. `.ci/run` does the same on any Debian or Ubuntu.
name: Tests

on:
  push:
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      # A newer Clippy brings new warnings, which should not fail an unrelated change.
      RUSTUP_TOOLCHAIN: 1.95.0
      # Nothing is built twice here, and the runner's disk is small.
      CARGO_INCREMENTAL: 0
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - name: Install Rust
        run: >
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal
          --component clippy,rustfmt --target wasm32-unknown-unknown
      # With it, `.ci/run` fetches a current Neovim, and the checker of Lua's types.
      - name: Install micromamba
        run: |
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/mamba" \
            --override-channels --channel conda-forge micromamba
          sudo ln -s "$RUNNER_TEMP/mamba/bin/micromamba" /usr/local/bin/micromamba
      - run: .ci/run
