#!/bin/bash
# Builds with today's xtensor and xsimd from conda-forge, and with no package file for OpenBLAS. Then
# it runs the tests of what those touch, and the conformance set. With either xtensor, the library
# must call OpenBLAS, and must neither allocate nor print. Needs micromamba on PATH.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
algebra=src/learn/libevenly_algebra.a

micromamba create --quiet --yes --prefix "$work/env" --channel conda-forge --no-deps \
    xtensor=0.27 xtl=0.8 xtensor-blas=0.23 'xsimd>=13'
setup() {
    PKG_CONFIG_LIBDIR=$work/env/share/pkgconfig CMAKE=false \
        meson setup "$@" -Dwerror=true -Dprogram=false >"$work/setup.log"
}
setup "$work/build" || { cat "$work/setup.log"; exit 1; }
grep 'Library openblas found: YES' "$work/setup.log"
mapfile -t archives < <(ninja -C "$work/build" -t targets all | grep -oE '^src/(kernels|learn)/\w+\.a\b(:)' | tr -d :)
ninja -C "$work/build" --quiet "${archives[@]}"
ninja -C "$work/build" -t deps >"$work/headers"
for header in xtensor/containers/xadapt.hpp xtensor-blas/xblas.hpp xsimd/xsimd.hpp; do
    grep -q "$work/env/include/$header" "$work/headers"
done

# The new objects come first, so they take the place of those in libevenly.a.
for name in test_learn test_flow test_cpp {audit,conformance,jobs,weighing}_c; do
    c++ "$(find build/tests -name "$name.p")"/*.o -Wl,--whole-archive "${archives[@]/#/$work/build/}" \
        -Wl,--no-whole-archive build/tests/libtest_main.a build/capi/link/libevenly.a -lopenblas \
        -o "$work/test"
    (cd tests/conformance && "$work/test")
done

for library in "build/$algebra" "$work/build/$algebra"; do
    calls=$(nm --undefined-only --demangle "$library")
    for routine in cblas_sgemm cblas_dgemm cblas_ssyrk dgeqrf_ dorgqr_ dsyevd_; do
        grep -qw "$routine" <<<"$calls" || { echo "$library does not call $routine"; exit 1; }
    done
    if grep -E 'operator new|alloc$|memalign|std::c(out|err)|__cxa_throw' <<<"$calls"; then
        echo "$library allocates, prints or throws"
        exit 1
    fi
done

echo '-- an xsimd that is too old is refused'
# sed writes a new file, and so leaves the linked one in the package cache alone.
sed -i -E 's/(XSIMD_VERSION_MAJOR) [0-9]+/\1 7/' "$work/env/include/xsimd/config/xsimd_config.hpp"
if setup "$work/refused"; then exit 1; fi
grep 'needs xsimd 8.1 or later' "$work/setup.log"
