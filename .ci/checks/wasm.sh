#!/bin/bash
# Builds the core for WebAssembly, and runs under Node the conformance set, the tests of what a page
# would call, and the example. Meson 1.0 cannot link for this target, so clang does.
# apt: clang lld llvm wasi-libc libclang-rt-dev-wasm32 libc++-dev-wasm32 nodejs
set -euo pipefail

examples/wasm/build -Dwerror=true -Doptimization=2
out=$PWD/build-wasm
run() { node --no-warnings "$OLDPWD/tests/wasi.mjs" "$@"; }
link=(--target=wasm32-wasi -Iinclude "$out/capi/link/libevenly.a" -Wl,-z,stack-size=1048576)

for source in tests/conformance/*.c tests/abi/*.c; do
    clang -std=c99 "$source" "${link[@]}" -o "$out/test.wasm"
    (cd tests/conformance && run "$out/test.wasm")
done

# Without exceptions, doctest cannot leave a test at a failed REQUIRE, but it still counts it.
clang++ -std=c++17 -fno-exceptions -Isrc -Icapi/calls -Itests -DEVENLY_TESTS_DIR='"."' \
    -DEVENLY_HAVE_BLAS=0 -D_WASI_EMULATED_SIGNAL -DDOCTEST_THREAD_LOCAL= \
    -DDOCTEST_CONFIG_{NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS,NO_MULTITHREADING,NO_POSIX_SIGNALS} \
    -DDOCTEST_CONFIG_SUPER_FAST_ASSERTS \
    tests/support/main.cpp tests/{base,select,table,weights,abi}/*.cpp "${link[@]}" \
    -lwasi-emulated-signal -o "$out/test.wasm"
(cd tests && run "$out/test.wasm" --test-suite-exclude=long)

build/src/cli/evenly select examples/data/letter.csv --ignore-columns label --keep 5 --quiet \
    --kernels scalar -o - | tail -n +2 | xargs | diff - <(node examples/wasm/letters.mjs)
