#!/bin/bash
# Builds and runs the C and C++ examples from outside the checkout, in each documented way.
# apt: cmake pkg-config
set -euo pipefail
source .ci/outside.sh
install_build
cp -r "$root"/examples/c/* "$root/examples/cpp/weigh.cpp" .
tail -n +2 letters.csv | cut -d, -f1-16 >rows.csv

echo '-- the shared library exports only the ABI, and needs no C++ runtime'
if nm -D --defined-only "$libdir/libevenly.so" | grep -v ' evenly_'; then exit 1; fi
if readelf -d "$libdir/libevenly.so" | grep -E 'NEEDED.*c\+\+'; then exit 1; fi

echo '-- pkg-config'
export LD_LIBRARY_PATH=$libdir
cc fit.c -o fit $(pkg-config --cflags --libs evenly)
./fit 16 model.evenly <rows.csv >weights.txt
expect_weights weights.txt

echo '-- C++'
c++ -std=c++17 weigh.cpp -o weigh $(pkg-config --cflags --libs evenly)
./weigh letters.csv labelled.evenly >cpp.txt
expect_weights cpp.txt
expect_every_call "$prefix"/include/evenly/cpp/*.hpp
unset LD_LIBRARY_PATH

echo '-- pkg-config --static'
cc fit.c -o fit $(pkg-config --static --cflags --libs evenly | sed 's/-levenly/-l:libevenly.a/')
./fit 16 model.evenly <rows.csv | cmp - weights.txt

echo '-- scoring, with libm alone'
cc -std=c99 -I"$prefix/include" score.c "$libdir/libevenly.a" -lm -o score
./score model.evenly <rows.csv >scores.txt
cut -d, -f2 scores.txt >scored.txt
expect_weights scored.txt
cc -std=c99 -I"$prefix/include" "$root/tests/conformance/conformance.c" "$libdir/libevenly.a" -lm
(cd "$root/tests/conformance" && "$work/a.out")

echo '-- selecting, with libm alone'
cc -std=c99 -I"$prefix/include" select.c "$libdir/libevenly.a" -lm -o select
./select 16 50 <rows.csv >kept.txt
"$prefix/bin/evenly" select rows.csv --keep 50 --quiet -o - | tail -n +2 | cmp - kept.txt
cc -std=c99 -I"$prefix/include" table.c "$libdir/libevenly.a" -lm -o table
./table >kept.txt
[ "$(grep -c '^rare' kept.txt)" -ge 2 ]
grep -q nan kept.txt

echo '-- CMake'
cmake -S cmake -B cmake/build -G Ninja -DCMAKE_PREFIX_PATH="$prefix" --log-level=warning
cmake --build cmake/build
cmake/build/fit 16 model.evenly <rows.csv | cmp - weights.txt
cmake/build/score model.evenly <rows.csv | cmp - scores.txt

echo '-- a Meson subproject'
unset PKG_CONFIG_PATH
mkdir meson/subprojects
ln -s "$root" meson/subprojects/evenly
cp fit.c meson
meson setup meson/build meson --force-fallback-for=evenly -Doptimization=0
ninja -C meson/build --quiet
head -n 100 rows.csv | meson/build/fit 16 few.evenly >/dev/null
./score few.evenly <rows.csv | wc -l | grep -x 1500
