name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  native:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: rustup default 1.95
      - run: cargo test --locked
      - run: python scripts/release.py archive wheel
      - uses: actions/upload-artifact@v6
        with:
          name: diarch-${{ matrix.os }}
          path: target/dist/diarch-*
          if-no-files-found: error

  webassembly:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal --target wasm32-unknown-unknown --no-self-update
      - run: rustup default 1.95
      - run: npm install --global binaryen@132
      - run: python3 scripts/release.py npm site
      - uses: actions/upload-artifact@v6
        with:
          name: diarch-webassembly
          path: target/dist/diarch-*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [native, webassembly]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - name: Check that the tag names this version
        run: test -f "dist/diarch-${GITHUB_REF_NAME#v}.tgz"
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
