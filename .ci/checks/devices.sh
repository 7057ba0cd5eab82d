#!/bin/bash
# Runs the library where there is little to run on: a logger linked by cc alone, a Cortex-M4F with
# no heap, 64-bit Arm without BLAS, and an x86 processor without AVX.
# apt: qemu-user qemu-system-arm g++-aarch64-linux-gnu gcc-arm-none-eabi picolibc-arm-none-eabi
# apt: libstdc++-arm-none-eabi-picolibc
set -euo pipefail

root=$PWD
devices=$root/examples/devices
library=$root/build/capi/link/libevenly.a
work=$root/build/devices
mkdir -p "$work"

fail() {
    echo "$*" >&2
    exit 1
}

# Shows a command's output only if it fails.
hushed() {
    "$@" > "$work/log" 2>&1 || { cat "$work/log"; exit 1; }
}

check_logger() {
    local data=examples/data/shuttle.csv rare
    cc -std=c99 -O2 -Iinclude "$devices/logger.c" "$library" -lm -o "$work/logger"
    awk 'NR > 1 && (NR - 2) % 4 != 0' "$data" > "$work/stream"
    "$work/logger" < "$work/stream" > "$work/unbroken"
    rare=$(grep -Ec 'Fpv|Bpv' "$work/unbroken")
    echo "The logger kept $rare of the $(grep -Ec 'Fpv|Bpv' "$work/stream") rare rows."
    [ "$rare" -ge 120 ] || fail "That is under 120."

    # The break falls inside the fit that starts at row 4096.
    rm -f "$work/checkpoint"
    head -n 4100 "$work/stream" | "$work/logger" "$work/checkpoint" > /dev/null
    tail -n +4101 "$work/stream" | "$work/logger" "$work/checkpoint" | cmp - "$work/unbroken"
}

check_cortex_m4f() {
    head -n 4001 examples/data/letter.csv > "$work/letters.csv"
    hushed build/src/cli/evenly fit "$work/letters.csv" --ignore-columns label --reduce none \
        --layers 5 --hidden 64 --max-epochs 5 -o "$work/model.evenly"
    tail -n 1000 examples/data/letter.csv | cut -d, -f1-16 | tr , '\n' |
        "$PYTHON" -c 'import array, sys; array.array("f", map(float, sys.stdin)).tofile(sys.stdout.buffer)' \
        > "$work/readings.f32"

    hushed "$devices/run-firmware.sh" "$work"
    grep -E '^(model|collector|state|stack):|text.*data|firmware.elf$' "$work/log"
    arm-none-eabi-nm --demangle "$work/firmware.elf" > "$work/symbols"
    if grep -E 'malloc|sbrk|operator new|__cxa_|start_fit' "$work/symbols"; then
        fail "The firmware links a heap, the C++ runtime or the fitting code."
    fi
    awk '/^stack:/ { fits = $2 <= 4096 } END { exit !fits }' "$work/log" ||
        fail "The firmware needs over 4096 bytes of stack."

    (cd "$work" && cc -I"$root/include" "$devices"/{firmware.c,model.S} "$library" -lm -o desktop &&
        ./desktop | grep '^keep' > desktop.kept)
    grep '^keep' "$work/log" | diff - "$work/desktop.kept"
    echo "The Cortex-M4F kept the same $(wc -l < "$work/desktop.kept") rows as this machine."
}

check_aarch64() {
    local build=$work/aarch64
    [ -f "$build/build.ninja" ] || hushed meson setup "$build" --cross-file "$devices/aarch64.ini" \
        -Dtests=true -Dprogram=false -Dwerror=true -Doptimization=1
    hushed ninja -C "$build" tests/test_{flow,model,collect}
    # Every object of a build without BLAS links with the C compiler and libm.
    aarch64-linux-gnu-gcc -Iinclude "$devices/logger.c" -Wl,--whole-archive \
        "$build/capi/link/libevenly.a" -Wl,--no-whole-archive -lm -o "$build/logger"
    emulate "qemu-aarch64 -L /usr/aarch64-linux-gnu" "$build"/tests/test_{flow,model,collect}
}

check_without_avx() {
    [ "$(uname -m)" = x86_64 ] || return 0
    emulate "qemu-x86_64 -cpu core2duo" build/tests/test_{flow,model,collect,cpp,saved_models}
}

# Runs test programs side by side. Long streams would take minutes here.
emulate() {
    echo "Under $1:"
    # shellcheck disable=SC2086
    printf '%s\n' "${@:2}" | xargs -P "$(nproc)" -I{} $1 {} --no-intro --test-suite-exclude=long
}

for part in ${*:-logger cortex_m4f aarch64 without_avx}; do
    "check_$part"
done
