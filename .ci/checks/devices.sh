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
    local data=examples/data/weather.csv wettest
    cc -std=c99 -O2 -Iinclude "$devices/logger.c" "$library" -lm -o "$work/logger"
    "$work/logger" < "$data" > "$work/unbroken"
    wettest=$(sort -t, -k6,6gr "$data" | awk 'NR <= 20' | grep -cFf - "$work/unbroken")
    echo "The logger kept $(wc -l < "$work/unbroken") hours, with $wettest of the 20 wettest."
    [ "$wettest" -ge 15 ] || fail "That is under 15."

    rm -f "$work/checkpoint"
    {
        head -n 4100 "$data" | "$work/logger" "$work/checkpoint"
        tail -n +4101 "$data" | "$work/logger" "$work/checkpoint"
    } | cmp - "$work/unbroken"
}

# The last $1 letters, as an array of the type code $2.
readings() {
    tail -n "$1" examples/data/letter.csv | cut -d, -f1-16 | tr , '\n' | "$PYTHON" -c \
        "import array, sys; array.array('$2', map(int, sys.stdin)).tofile(sys.stdout.buffer)"
}

# Takes the firmware's name, what it must not link, and its sources.
check_firmware() {
    hushed "$devices/run-firmware.sh" "$work" "$1"
    grep -E '^(model|collector|state|stack|decision):|text.*data|firmware.elf$' "$work/log"
    arm-none-eabi-nm --demangle "$work/firmware.elf" > "$work/symbols"
    if grep -E "malloc|sbrk|operator new|__cxa_|$2" "$work/symbols"; then
        fail "The firmware links a heap, the C++ runtime or code that it does not call."
    fi
    awk '/^stack:/ { fits = $2 < 4096 } END { exit !fits }' "$work/log" ||
        fail "The firmware fills its 4096 bytes of stack."

    (cd "$work" && cc -I"$root/include" "${@:3}" "$library" -lm -o desktop &&
        ./desktop | grep '^keep' > desktop.kept)
    grep '^keep' "$work/log" | diff - "$work/desktop.kept"
    echo "As $1, the Cortex-M4F kept rows at the same $(wc -l < "$work/desktop.kept") places."
}

check_cortex_m4f() {
    readings 5000 h > "$work/readings.i16"
    for name in cover cover-restart; do
        check_firmware $name 'evenly::(Model|Flow|Scorer)::' "$devices/cover.c"
    done

    head -n 4001 examples/data/letter.csv > "$work/letters.csv"
    hushed build/src/cli/evenly fit "$work/letters.csv" --ignore-columns label --reduce none \
        --layers 5 --hidden 64 --max-epochs 5 -o "$work/model.evenly"
    readings 1000 f > "$work/readings.f32"
    check_firmware rare start_fit "$devices"/{rare.c,model.S}

    echo "With 16-bit weights:"
    hushed build/src/cli/evenly convert "$work/model.evenly" --precision float16 -o "$work/half.evenly"
    mv "$work/half.evenly" "$work/model.evenly"
    check_firmware rare start_fit "$devices"/{rare.c,model.S}
}

check_aarch64() {
    local build=$work/aarch64
    [ -f "$build/build.ninja" ] || hushed meson setup "$build" --cross-file "$devices/aarch64.ini" \
        -Dtests=true -Dprogram=false -Dwerror=true -Doptimization=1
    hushed ninja -C "$build" tests/test_{flow,model,collect}
    # Every object of a build without BLAS links with the C compiler and libm.
    aarch64-linux-gnu-gcc -Iinclude "$devices/logger.c" -Wl,--whole-archive \
        "$build/capi/link/libevenly.a" -Wl,--no-whole-archive -lm -o "$build/logger"
    for source in tests/conformance/*.c; do
        aarch64-linux-gnu-gcc -Iinclude "$source" "$build/capi/link/libevenly.a" -lm -o "$build/job"
        (cd tests/conformance && qemu-aarch64 -L /usr/aarch64-linux-gnu "$build/job")
    done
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
