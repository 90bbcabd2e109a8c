name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The executables hold this Node, so it must be one that still gets security fixes.
  NODE_VERSION: "22"

jobs:
  executable:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, name: mcptap-linux-x64 }
          - { os: ubuntu-24.04-arm, name: mcptap-linux-arm64 }
          - { os: macos-latest, name: mcptap-macos-arm64 }
          - { os: windows-latest, name: mcptap-windows-x64, ending: .exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    env:
      NAME: ${{ matrix.name }}
      ENDING: ${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ env.NODE_VERSION }}
          check-latest: true
          package-manager-cache: false
      - name: Build the executable and test it
        run: npm run test:binary
      - name: Collect the file that was tested
        run: |
          mkdir release
          cp "dist/bin/mcptap$ENDING" "release/$NAME$ENDING"
          "release/$NAME$ENDING" licenses --sbom > "release/$NAME.cdx.json"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: release
          if-no-files-found: error

  package:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ env.NODE_VERSION }}
          package-manager-cache: false
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm test
      - run: npm run test:install
      - run: mkdir release && npm pack --pack-destination release
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: release
          if-no-files-found: error

  draft:
    needs: [executable, package]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Write the checksums
        run: sha256sum mcptap-* > SHA256SUMS
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes mcptap-* SHA256SUMS
