# Builds and tests the systems that .ci/run does not reach.
name: macOS and Windows

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-latest, library: libnativeops.dylib, linked: libnativeops.dylib }
          - { os: windows-latest, library: nativeops.dll, linked: nativeops.dll.lib }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Rust
        run: cargo test --profile quick

      - name: Build and install the wheel
        run: |
          python -m pip install -r tests/requirements.txt
          python -m pip wheel --no-deps --wheel-dir dist .
          python -m pip install dist/*.whl
          python -c 'import nativeops as nd; print(nd.build_info()); assert nd.sum([1, 2]).item() == 3'

      - name: C and C++
        run: |
          cd target/release
          for source in arrays.c nativeops.c from_cpp.cpp wrapper.cpp; do
            case $source in *.c) compiler=(clang -std=c99) ;; *) compiler=(clang++ -std=c++17) ;; esac
            "${compiler[@]}" -I../../include "../../ctests/$source" "${{ matrix.linked }}" -o check.exe
            ./check.exe
          done

      - name: The op table and the Python package
        env:
          NATIVEOPS_LIBRARY: ${{ github.workspace }}/target/release/${{ matrix.library }}
        run: >
          python -m pytest
          tests/python/test_{arrays,dlpack,elementwise,gradients,matmul,named_ops,npz,operators,python_api,reductions,streams}.py

      - name: Install the C package and the jar
        if: runner.os == 'macOS'
        run: make install PREFIX="$RUNNER_TEMP/prefix" demo demo-java demo-serve
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl

  release:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get install -y binutils-aarch64-linux-gnu
      - run: >
          rustup target add x86_64-unknown-linux-musl aarch64-unknown-linux-gnu x86_64-pc-windows-gnullvm
          aarch64-apple-darwin x86_64-apple-darwin
      - run: make release
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist

  use:
    needs: release
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest }
          - { os: macos-latest }
          - { os: macos-15-intel }
          - { os: ubuntu-24.04-arm }
          - { os: ubuntu-latest, container: "maven:3-eclipse-temurin-21-alpine" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist
      - name: Train a network with the released jar
        run: |
          cp -R dist/maven local
          mvn --batch-mode --quiet -Dmaven.repo.local=local --file examples/java/pom.xml
