#!/bin/bash
# Builds the library against musl's and libc++'s headers. The C compiler links it with musl alone, so
# this also shows that the core needs nothing of libc++'s library.
# apt: clang libc++-dev musl-tools
set -euo pipefail
source .ci/setup.sh

export CC=clang CXX=clang++
headers="-nostdlibinc -isystem /usr/include/c++/v1 -isystem /usr/include/$(uname -m)-linux-musl"
configure build-musl -Dblas=disabled -Dprogram=false -Dwerror=true -Doptimization=1 \
    -Dcpp_args="$headers -idirafter /usr/include -D_LIBCPP_HAS_MUSL_LIBC"
ninja -C build-musl --quiet capi/link/libevenly.a
cd build-musl
if ninja -t deps | grep -E '^ */usr/include/[a-z_]*\.h$'; then exit 1; fi # those are glibc's

musl-gcc -shared -Wl,--no-undefined,--whole-archive capi/link/libevenly.a -Wl,--no-whole-archive \
    -o libevenly.so
for source in ../tests/conformance/*.c ../tests/abi/*.c ../tests/capi/pool.c; do
    for library in '-static capi/link/libevenly.a' "$PWD/libevenly.so"; do
        # shellcheck disable=SC2086
        musl-gcc -std=c99 -I../include "$source" $library -lm -o program
        (cd ../tests/conformance && ../../build-musl/program)
    done
done
