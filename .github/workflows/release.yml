# Builds every download from a tag such as v0.2.0, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  program:
    strategy:
      matrix:
        include:
          # The older Ubuntu is used so that the program needs only an older C library.
          - { os: ubuntu-22.04, script: tests/package }
          - { os: macos-latest, script: src/package/build }
          - { os: windows-latest, script: src/package/build }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Check that the tag is the crate's version
        run: grep -qx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: ${{ matrix.script }}
      - uses: actions/upload-artifact@v4
        with:
          name: program-${{ matrix.os }}
          path: target/packages/*

  wheel:
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          manylinux: auto
          args: --locked --release --out wheels
      - name: Step a board from the wheel
        run: |
          pip install wheels/*.whl
          cd wheels
          python -c 'import lifeplus; assert lifeplus.load("acorn").step(5206).population == 633'
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: wheels/*.whl

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: src/web/build && tar -C target -czf "lifeplus-${GITHUB_REF_NAME#v}-site.tar.gz" web
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: lifeplus-*-site.tar.gz

  publish:
    needs: [program, wheel, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: downloads
          merge-multiple: true
      - run: cd downloads && sha256sum -- * >../SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." downloads/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
