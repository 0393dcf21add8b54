# Runs the tests and makes the downloads on all three systems. It publishes nothing.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 180
    defaults:
      run:
        shell: bash
    env:
      CARGO_INCREMENTAL: "0"
    steps:
      # `cargo install --git` may refuse a shallow clone.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Rust
        run: |
          rustup toolchain install 1.95.0 --profile minimal --target wasm32-unknown-unknown
          rustup default 1.95.0
      - name: Install what Linux needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends clang llvm glslang-tools mesa-vulkan-drivers libvulkan1 \
            xvfb xdotool libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2
      # Apple's Clang cannot compile for WebAssembly.
      - name: Install what macOS needs
        if: runner.os == 'macOS'
        run: |
          brew install llvm
          llvm="$(brew --prefix llvm)/bin"
          {
            echo "CC_wasm32_unknown_unknown=$llvm/clang"
            echo "CXX_wasm32_unknown_unknown=$llvm/clang++"
            echo "AR_wasm32_unknown_unknown=$llvm/llvm-ar"
          } >>"$GITHUB_ENV"
      # The sample data is not in the repository. With CI set, the tests that read it would fail.
      - name: Run the tests
        run: |
          unset CI
          cargo test --workspace --locked
      - name: Make the downloads
        run: cargo xtask dist --host
      - uses: actions/upload-artifact@v4
        with:
          name: downloads-${{ runner.os }}
          path: |
            target/dist/sward-*
            target/dist/SHA256SUMS
