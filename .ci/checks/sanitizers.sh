#!/bin/bash
# Builds with clang and libc++, warnings as errors, and runs the tests under ASan and UBSan, with the
# gaps inside the caller's buffers poisoned. Then runs threads on a shared model under ThreadSanitizer.
# apt: clang libclang-rt-dev libc++-dev libc++abi-dev
set -euo pipefail
source .ci/setup.sh
export CC='ccache clang' CXX='ccache clang++ -stdlib=libc++'
# Debian's libc++ gets an exception's text by `new`, and its libc++abi gives that back by `free`.
export ASAN_OPTIONS=alloc_dealloc_mismatch=0
common=(-Dtests=true -Dwerror=true -Db_lundef=false)

configure build-asan "${common[@]}" -Db_sanitize=address,undefined -Dpoison_gaps=true \
    -Doptimization=1 -Dcpp_args=-fno-sanitize-recover=all
meson test -C build-asan --print-errorlogs

configure build-tsan "${common[@]}" -Db_sanitize=thread -Doptimization=0 -Dblas=disabled \
    -Dprogram=false
ninja -C build-tsan tests/test_threads
build-tsan/tests/test_threads
