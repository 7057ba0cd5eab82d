#!/bin/bash
# Builds src/learn with xtensor 0.26, the newest that C++17 allows, and runs the reducers' tests on
# it. With either xtensor, src/learn must call OpenBLAS, and must neither allocate nor print.
# Needs micromamba on PATH.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
learn=src/learn/libevenly_learn.a

micromamba create --quiet --yes --prefix "$work/env" --channel conda-forge --no-deps \
    xtensor=0.26 xtl=0.8
# This release asks for xtensor 0.27, but its headers serve 0.26 too, so it is installed apart.
micromamba create --quiet --yes --prefix "$work/blas" --channel conda-forge --no-deps xtensor-blas=0.23
cp -r "$work/blas/include/." "$work/env/include"
PKG_CONFIG_PATH="$work/env/share/pkgconfig" \
    meson setup "$work/build" -Dwerror=true -Dprogram=false > "$work/setup.log" ||
    { cat "$work/setup.log"; exit 1; }
ninja -C "$work/build" "$learn"
ninja -C "$work/build" -t deps > "$work/headers"
grep -q "$work/env/include/xtensor/containers/xadapt.hpp" "$work/headers"
grep -q "$work/env/include/xtensor-blas/xblas.hpp" "$work/headers"

# The new objects come first, so they take the place of those in libevenly.a.
read -ra openblas <<< "$(pkg-config --libs openblas)"
c++ build/tests/test_learn.p/*.o build/tests/libtest_main.a \
    -Wl,--whole-archive "$work/build/$learn" -Wl,--no-whole-archive build/capi/link/libevenly.a \
    "${openblas[@]}" -o "$work/test_learn"
"$work/test_learn"

for library in "build/$learn" "$work/build/$learn"; do
    calls=$(nm --undefined-only --demangle "$library")
    for routine in cblas_sgemm cblas_dgemm cblas_ssyrk dgeqrf_ dorgqr_ dsyevd_; do
        grep -qw "$routine" <<< "$calls" || { echo "$library does not call $routine"; exit 1; }
    done
    if grep -E 'operator new|alloc$|memalign|std::c(out|err)|__cxa_throw' <<< "$calls"; then
        echo "$library allocates, prints or throws"
        exit 1
    fi
done
