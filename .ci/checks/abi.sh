#!/bin/bash
# Guards the released ABI: the header alone in each language, its constants, and the library's calls
# and struct layouts against the baseline. After adding to the ABI, run this with --update.
# apt: abigail-tools clang
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
baseline=tests/abi

strict=(-Iinclude -Wall -Wextra -Wpadded -pedantic-errors -Werror -fsyntax-only)
for compiler in gcc clang; do
    echo '#include <evenly/evenly.h>' | $compiler -x c -std=c99 "${strict[@]}" -
    echo '#include <evenly/evenly.h>' | $compiler -x c++ -std=c++11 "${strict[@]}" -
done

# abidiff needs debug information, and should see the public types alone. So it reads a library that
# has the header's declarations and empty bodies, whose symbols must be the real library's.
python3 $baseline/outline.py "$work"
(cd "$work" && gcc -g -w -shared -fPIC -fdebug-prefix-map="$work"=. -I"$OLDPWD/include" outline.c \
    -o libevenly.so && gcc -I"$OLDPWD/include" constants.c -o constants && ./constants >constants.txt)
exported() { nm -D --defined-only --format=just-symbols "$1"; }
diff <(exported "$work/libevenly.so") <(exported build/capi/link/libevenly.so)

if [ "${1:-}" = --update ]; then
    abidw --no-show-locs --no-corpus-path --no-comp-dir-path --no-elf-needed "$work/libevenly.so" \
        >$baseline/libevenly.abi
    cp "$work/constants.txt" $baseline
fi
abidiff --harmless $baseline/libevenly.abi "$work/libevenly.so"
diff $baseline/constants.txt "$work/constants.txt"
