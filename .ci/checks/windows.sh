#!/bin/bash
# Builds for Windows with MinGW. Under Wine it runs the tests, the program, and the conformance set
# on the installed DLL.
# apt: g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64 clang-tidy
set -euo pipefail
source .ci/setup.sh

work=$(mktemp -d)
export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml= LC_ALL=C.UTF-8
trap 'wineserver --kill; rm -rf "$work"' EXIT
mkdir "$WINEPREFIX"
wineserver --persistent
wineboot --init &>/dev/null

configure build-windows --cross-file examples/windows/mingw.ini --prefix / -Dtests=true \
    -Dwerror=true -Doptimization=1
ninja -C build-windows --quiet
meson test -C build-windows --no-rebuild --print-errorlogs
meson install -C build-windows --no-rebuild --quiet --destdir "$work"

echo '-- the DLL exports only the ABI, and like the program needs only what Windows has'
headers() { x86_64-w64-mingw32-objdump --private-headers "$@"; }
exported() { headers "$1" | sed -n '/^\[Ordinal\/Name Pointer\]/,/^$/ s/^\s*\[ *[0-9]*\] //p'; }
diff <(exported "$work/bin/libevenly-1.dll") \
    <(nm -D --defined-only --format=just-symbols build/capi/link/libevenly.so | LC_ALL=C sort)
if headers "$work"/bin/* | grep 'DLL Name' | grep -viE 'kernel32|msvcrt'; then exit 1; fi

for source in tests/conformance/*.c; do
    x86_64-w64-mingw32-gcc-posix -std=c99 -I"$work/include" "$source" "$work/lib/libevenly.dll.a" \
        -o "$work/bin/conformance.exe"
    (cd tests/conformance && wine "$work/bin/conformance.exe")
done

echo '-- the program'
x86_64-w64-mingw32-gcc-posix -Wall -Werror -municode tests/cli/relay.c -o "$work/bin/relay.exe"
cd tests/cli
EVENLY_PROGRAM=$work/bin/evenly.exe python3 -B -m unittest under_wine

echo '-- clang-tidy, on what only this build compiles'
cd ../..
runtime=$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)")/include/c++
clang-tidy --quiet src/cli/system/windows_*.cpp -- --target=x86_64-w64-mingw32 -std=c++17 -Isrc/cli \
    -isystem "$runtime" -isystem "$runtime/x86_64-w64-mingw32"
clang-tidy --quiet tests/cli/relay.c -- --target=x86_64-w64-mingw32
