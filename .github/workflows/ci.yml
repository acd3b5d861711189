name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ['v*']

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    # .ci/run installs Debian's packages.
    container:
      image: rust:1.95-bookworm
      # bubblewrap makes namespaces and mounts /proc, which Docker's seccomp, AppArmor and masked paths each forbid.
      options: --init --privileged
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y python3-pip python3-venv && rustup component add clippy rustfmt
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  audit:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: EmbarkStudios/cargo-deny-action@v2

  # Zig links against the oldest glibc that we support, and against musl.
  build-linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      matrix:
        platform: [linux-x64-gnu, linux-arm64-gnu, linux-x64-musl]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v3
      - run: npm run cross -- ${{ matrix.platform }}
      - uses: actions/upload-artifact@v7
        with:
          name: binary-${{ matrix.platform }}
          path: npm/${{ matrix.platform }}/*.node
          if-no-files-found: error

  build-native:
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      matrix:
        include:
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: win32-x64-msvc, runner: windows-2025 }
    env:
      MACOSX_DEPLOYMENT_TARGET: '11.0'
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: rustup toolchain install 1.95.0 --profile minimal --no-self-update && rustup default 1.95.0
      - run: npm run build
      - if: runner.os == 'macOS'
        run: cargo test --locked
      - uses: actions/upload-artifact@v7
        with:
          name: binary-${{ matrix.platform }}
          path: retake.${{ matrix.platform }}.node
          if-no-files-found: error

  pack:
    needs: [build-linux, build-native]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          pattern: binary-*
          path: ${{ runner.temp }}/binaries
          merge-multiple: true
      - run: for folder in npm/*; do cp "$RUNNER_TEMP/binaries/retake.${folder#npm/}.node" "$folder"; done
      - run: npm run cross -- --prebuilt
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: target/packages/*.tgz
          if-no-files-found: error

  # The very tarballs that are published, each on its own system.
  smoke:
    needs: pack
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
        platform: [linux-x64-gnu, linux-arm64-gnu, linux-x64-musl, darwin-arm64, darwin-x64, win32-x64-msvc]
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04 }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm }
          - { platform: linux-x64-musl, runner: ubuntu-24.04 }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: win32-x64-msvc, runner: windows-2025 }
    env:
      SMOKE: >-
        mkdir target/project && cd target/project && echo '{}' > package.json &&
        npm install --offline ../packages/dsh-retake-[0-9]*.tgz ../packages/dsh-retake-${{ matrix.platform }}-*.tgz &&
        node ../../__test__/install/smoke.mjs
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: packages
          path: target/packages
      - uses: actions/setup-node@v7
        with:
          node-version: ${{ matrix.node }}
      - if: matrix.platform != 'linux-x64-musl'
        run: eval "$SMOKE"
      - if: matrix.platform == 'linux-x64-musl'
        run: docker run --rm --init -v "$PWD:/checkout" -w /checkout node:${{ matrix.node }}-alpine sh -c "apk add git && $SMOKE"

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, audit, smoke]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: npm
    # Trusted publishing: npm takes this job's identity in place of a token. It knows this file and the environment by name.
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - uses: actions/setup-node@v7
        with:
          # Its npm is newer than 11.5.1, the first with trusted publishing.
          node-version: 24
          check-latest: true
          package-manager-cache: false
      # The main package goes last, so that it never names a binary that is not there. A rerun skips what is published.
      - name: Publish with provenance
        run: |
          version=${GITHUB_REF_NAME#v}
          main=dsh-retake-$version.tgz
          test -f "$main" || { echo "the tag $GITHUB_REF_NAME is not the version in package.json" >&2; exit 1; }
          case $version in *-*) channel=next ;; *) channel=latest ;; esac
          for tarball in dsh-retake-[a-z]*.tgz "$main"; do
            published=$(npm view "${tarball%"-$version.tgz"}@$version" version 2>/dev/null || true)
            test -n "$published" || npm publish "./$tarball" --provenance --access public --tag "$channel"
          done
