#!/bin/bash
# Reads the wide kernels' objects, which this processor may be unable to run. Each must use fused
# multiply-adds, and offer the linker no function that a narrower kernel could end up calling.
set -euo pipefail

for set in avx2:ymm avx512:zmm; do
    object=$(echo "build/src/kernels/libevenly_${set%:*}.a.p"/*.o)
    objdump --disassemble "$object" | grep --count "vfmadd.*${set#*:}"
    if nm --defined-only --extern-only "$object" | grep ' [TW] '; then exit 1; fi
done
