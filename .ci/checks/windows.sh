#!/bin/bash
# Builds for Windows with MinGW. Under Wine it runs the tests, the program, and the conformance set
# on the installed DLL.
# apt: g++-mingw-w64-x86-64-posix libz-mingw-w64-dev wine wine64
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
meson test -C build-windows --print-errorlogs | grep -v '^\[[0-9]*/[0-9]*\] '
meson install -C build-windows --quiet --destdir "$work"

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
