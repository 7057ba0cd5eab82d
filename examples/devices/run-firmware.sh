#!/bin/bash
# Builds cover.c or rare.c for a Cortex-M4F and runs it in an emulator.
#
#     examples/devices/run-firmware.sh FOLDER [rare|cover]
#
# For cover, FOLDER holds readings.i16, rows of 16 int16 values. For rare, it holds readings.f32, the
# same in float32, and model.evenly. The linker refuses a firmware that is over the sizes below.
set -euo pipefail
devices=$(dirname "$(realpath "$0")")
root=$devices/../..
cd "$1"

case ${2:-rare} in
cover) sources=("$devices/cover.c") flash=32K ram=32K ;;
rare) sources=("$devices"/{rare.c,model.S}) flash=256K ram=64K ;;
*) echo "The method is cover or rare, not $2." >&2 && exit 2 ;;
esac

[ -f cortex-m4f/build.ninja ] ||
    meson setup cortex-m4f "$root" --cross-file "$devices/cortex-m4f.ini" -Dwerror=true
ninja -C cortex-m4f capi/link/libevenly.a

stack=5120
arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os -Wall -Werror \
    --specs=picolibc.specs --oslib=semihost --crt0=semihost -DSTACK_BYTES=$stack \
    -Wl,--defsym=__flash=0,--defsym=__flash_size=$flash,--wrap=evenly_collector_offer \
    -Wl,--defsym=__ram=0x20000000,--defsym=__ram_size=$ram,--defsym=__stack_size=$stack \
    -I"$root/include" "${sources[@]}" "$devices"/{stack,instruction}_gauge.c \
    cortex-m4f/capi/link/libevenly.a -lm -o firmware.elf
arm-none-eabi-size firmware.elf

timeout 120 qemu-system-arm -machine mps2-an386 -display none -monitor none -serial none \
    -icount shift=5 -chardev stdio,id=console -semihosting-config enable=on,chardev=console \
    -kernel firmware.elf </dev/null
