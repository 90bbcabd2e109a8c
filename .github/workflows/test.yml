name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: ["20.19", "24"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - name: Install micromamba
        if: runner.os != 'Windows'
        uses: mamba-org/setup-micromamba@v2
      - name: Install the Python SDKs
        if: runner.os != 'Windows'
        run: micromamba create --quiet --yes --prefix "$PWD/.cache/python" --channel conda-forge python=3.12 mcp=1.28 fastmcp=3.1 pytest
      - name: All tests
        if: runner.os != 'Windows'
        run: npm run test:all
      # The other end-to-end tests use signals, file modes and sh.
      - name: Portable tests
        if: runner.os == 'Windows'
        run: npx vitest run src/core/base src/core/protocol src/core/contract src/features/lint src/ui/view test/library test/platforms.test.ts
      - if: runner.os == 'Windows'
        run: npm run test:windows
      - run: npm run test:install
      - run: npm run test:binary
      - name: Conformance
        if: runner.os == 'Linux' && matrix.node == '24'
        run: npm run conformance
