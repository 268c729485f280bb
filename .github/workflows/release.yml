# A tag such as v0.1.0 publishes a release. Run by hand on a branch, it builds and tries the same
# files, and leaves them on the run's page.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: release-${{ github.ref }}

defaults:
  run:
    shell: bash

jobs:
  licences:
    name: Licences of the crates
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Gather
        run: |
          cargo install --locked --features cli cargo-about@0.9.3
          cargo about generate --locked --fail --config .github/licences/about.toml \
            --output-file crates.txt .github/licences/crates.hbs

      - uses: actions/upload-artifact@v7
        with:
          name: licences
          path: crates.txt
          if-no-files-found: error

  command:
    name: ${{ matrix.system }}
    needs: licences
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # Each is built on its own kind of machine, so that each can be run before it is published.
        include:
          - system: linux-x86_64
            runner: ubuntu-24.04
            target: x86_64-unknown-linux-musl
          - system: linux-arm64
            runner: ubuntu-24.04-arm
            target: aarch64-unknown-linux-musl
          - system: macos-intel
            runner: macos-15-intel
            target: x86_64-apple-darwin
          - system: macos-apple-silicon
            runner: macos-15
            target: aarch64-apple-darwin
          - system: windows-x86_64
            runner: windows-2025
            target: x86_64-pc-windows-msvc
    env:
      TARGET: ${{ matrix.target }}
      PACKAGE: enfilade-${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update

      - name: Build in the C library, so that any Linux can run it
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
          # GCC's atomics on Arm would otherwise call a helper that needs glibc.
          echo "CFLAGS_aarch64_unknown_linux_musl=-mno-outline-atomics" >> "$GITHUB_ENV"

      - name: Build in the C runtime, which Windows may lack
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >> "$GITHUB_ENV"

      # Without this, the C compiler aims at the newest macOS that it knows.
      - name: Build for older Macs too
        if: runner.os == 'macOS'
        run: echo "MACOSX_DEPLOYMENT_TARGET=11.0" >> "$GITHUB_ENV"

      - name: Build
        run: |
          cargo +stable build --locked --release --package enfilade --target "$TARGET"
          command=enfilade
          if [ "$RUNNER_OS" = Windows ]; then command=enfilade.exe; fi
          mkdir "$PACKAGE"
          cp -R "target/$TARGET/release/$command" README.md LICENSE-MIT LICENSE-APACHE docs "$PACKAGE"

      - uses: actions/download-artifact@v7
        with:
          name: licences
          path: ${{ env.PACKAGE }}/licences

      - name: Add the licences of Rust's library and of the C library, which are built in too
        run: |
          cp "$(rustc +stable --print sysroot)/share/doc/rust/COPYRIGHT-library.html" \
            "$PACKAGE/licences/rust.html"
          if [ "$RUNNER_OS" = Linux ]; then
            cp /usr/share/doc/musl/copyright "$PACKAGE/licences/musl.txt"
          fi

      - name: Check that it needs nothing installed
        if: runner.os != 'macOS'
        run: |
          if [ "$RUNNER_OS" = Linux ]; then
            file "$PACKAGE/enfilade" | grep -E 'statically linked|static-pie linked'
          elif grep -a -i -o -E '(vcruntime|msvcp)[0-9_]+\.dll' "$PACKAGE/enfilade.exe"; then
            exit 1
          fi

      - name: Check that the tag is its version
        if: github.ref_type == 'tag'
        run: diff <(echo "enfilade ${GITHUB_REF_NAME#v}") <("$PACKAGE/enfilade" --version)

      # Away from the checkout, so that it can use only the games that are inside it.
      - name: Try it
        run: |
          enfilade="$PWD/$PACKAGE/enfilade"
          cp -R tests/promises/0.1/files "$RUNNER_TEMP/trial"
          cd "$RUNNER_TEMP/trial"
          "$enfilade" test expressions musketry ccc jr3 fire_and_fury glory
          "$enfilade" odds '2d6 == 7' --fractions | grep -F '1/6'
          "$enfilade" simulate cowpens --runs 4 --seed 1
          # A seed gives the same battle on every system, and a save opens on every system.
          "$enfilade" play ford --seed 2 --set reach=7in --player red=random -o played.json
          "$enfilade" replay finished.battle -o replayed.json
          diff played.json replayed.json

      - name: Archive
        run: |
          mkdir archives
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$PACKAGE.zip" "$PACKAGE"
          else
            COPYFILE_DISABLE=1 tar -czf "archives/$PACKAGE.tar.gz" "$PACKAGE"
          fi

      - uses: actions/upload-artifact@v7
        with:
          name: release-${{ matrix.system }}
          path: archives/*
          if-no-files-found: error

  extension:
    name: VS Code extension
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false

      - name: Check and package
        working-directory: editors/vscode
        run: |
          npm ci
          npm run check
          npm run package

      - uses: actions/upload-artifact@v7
        with:
          name: release-vscode
          path: editors/vscode/enfilade.vsix
          if-no-files-found: error

  # The only job that can write, and it runs none of the project's code.
  publish:
    name: Publish
    if: github.ref_type == 'tag'
    needs: [command, extension]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: release-*
          path: files
          merge-multiple: true

      - name: Publish
        working-directory: files
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum enfilade* > SHA256SUMS
          options=(--verify-tag --generate-notes --title "Enfilade ${GITHUB_REF_NAME#v}")
          if [[ "$GITHUB_REF_NAME" == *-* ]]; then options+=(--prerelease); fi
          gh release create "$GITHUB_REF_NAME" "${options[@]}" ./*
