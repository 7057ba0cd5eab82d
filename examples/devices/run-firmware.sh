#!/bin/bash
# Builds firmware.c for a Cortex-M4F and runs it in an emulator.
#
#     examples/devices/run-firmware.sh FOLDER
#
# FOLDER holds model.evenly, a model of 16 columns, and readings.f32, rows of 16 float32 values.
set -euo pipefail
devices=$(dirname "$(realpath "$0")")
root=$devices/../..
cd "$1"

[ -f cortex-m4f/build.ninja ] ||
    meson setup cortex-m4f "$root" --cross-file "$devices/cortex-m4f.ini" -Dwerror=true
ninja -C cortex-m4f capi/link/libevenly.a

stack=8192
arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 -Os -Wall -Werror \
    --specs=picolibc.specs --oslib=semihost --crt0=semihost -DSTACK_BYTES=$stack \
    -Wl,--defsym=__flash=0,--defsym=__flash_size=256K \
    -Wl,--defsym=__ram=0x20000000,--defsym=__ram_size=64K,--defsym=__stack_size=$stack \
    -I"$root/include" "$devices"/{firmware.c,stack_gauge.c,model.S} \
    cortex-m4f/capi/link/libevenly.a -lm -o firmware.elf
arm-none-eabi-size firmware.elf

timeout 120 qemu-system-arm -machine mps2-an386 -display none -monitor none -serial none \
    -chardev stdio,id=console -semihosting-config enable=on,chardev=console \
    -kernel firmware.elf </dev/null
