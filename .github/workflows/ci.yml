# This has been checked with actionlint, and has never run.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  all-checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    container:
      image: node:22-bookworm
      options: --privileged --init # some tests make namespaces of their own
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
      - uses: mamba-org/setup-micromamba@v2
        with:
          generate-run-shell: false
      - run: .ci/run

  system:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, program: dist/saywell/saywell, bundle: "saywell saywell_*.deb" }
          - { os: ubuntu-24.04-arm, program: dist/saywell/saywell, bundle: "saywell saywell_*.deb" }
          - { os: windows-2025, program: dist/saywell/saywell.exe, bundle: saywell }
          - { os: macos-15, program: dist/Saywell.app/Contents/MacOS/saywell, bundle: Saywell.app }
          - { os: macos-15-intel, program: dist/Saywell.app/Contents/MacOS/saywell, bundle: Saywell.app }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      QT_QPA_PLATFORM: offscreen
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y --no-install-recommends dpkg-dev <.ci/libraries
      - run: uv sync --locked
      - name: The tests that need no Linux desktop, sound server or peer
        run: uv run --no-sync pytest tests/app/core tests/app/conversation tests/app/words
      - run: uv run --no-project packaging/build.py
      - run: uv run --no-project packaging/check_install.py ${{ matrix.program }}
      - name: Pack the bundle, since an artifact keeps neither links nor modes
        run: cd dist && tar -czf ../saywell-${{ matrix.os }}.tar.gz ${{ matrix.bundle }}
      - uses: actions/upload-artifact@v6
        with:
          name: saywell-${{ matrix.os }}
          path: saywell-${{ matrix.os }}.tar.gz
