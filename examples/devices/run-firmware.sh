#!/bin/bash
# Builds cover.c or rare.c for a Cortex-M4F and runs it in an emulator.
#
#     examples/devices/run-firmware.sh FOLDER [rare|cover|cover-restart]
#
# For cover, FOLDER holds readings.i16, rows of 16 int16 values. For rare, it holds readings.f32, the
# same in float32, and model.evenly. The linker refuses a firmware that is over the sizes below.
set -euo pipefail
devices=$(dirname "$(realpath "$0")")
root=$devices/../..
cd "$1"

case ${2:-rare} in
cover) sources=("$devices/cover.c") flash=32K ram=32K lto=true ;;
cover-restart) sources=("$devices/cover.c" -DRESTART_AT=2500) flash=64K ram=32K lto=true ;;
rare) sources=("$devices"/{rare.c,model.S}) flash=256K ram=64K lto=false ;;
*) echo "There is no firmware called $2." >&2 && exit 2 ;;
esac

# Optimising at link time saves flash, but costs stack where there is a model.
build=cortex-m4f-lto-$lto
[ -f $build/build.ninja ] ||
    meson setup $build "$root" --cross-file "$devices/cortex-m4f.ini" -Dwerror=true -Db_lto=$lto
ninja -C $build capi/link/libevenly.a

# Takes a name, the size of the flash, and more for the compiler.
build_and_run() {
    local stack=4096
    arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os -Wall -Werror \
        --specs=picolibc.specs --oslib=semihost --crt0=semihost -DPICOLIBC_INTEGER_PRINTF_SCANF \
        -Wl,--defsym=__flash=0,--defsym=__flash_size="$2" -DSTACK_BYTES=$stack \
        -Wl,--defsym=__ram=0x20000000,--defsym=__ram_size=$ram,--defsym=__stack_size=$stack \
        -I"$root/include" "${sources[@]}" "${@:3}" $build/capi/link/libevenly.a -lm -o "$1"
    timeout 120 qemu-system-arm -machine mps2-an386 -display none -monitor none -serial none \
        -icount shift=5 -chardev stdio,id=console -semihosting-config enable=on,chardev=console \
        -kernel "$1" </dev/null
}

build_and_run firmware.elf $flash -flto
arm-none-eabi-size firmware.elf
build_and_run gauged.elf 256K "$devices"/{stack,instruction}_gauge.c -Wl,--wrap=evenly_collector_offer |
    grep -E '^(stack|decision):'
