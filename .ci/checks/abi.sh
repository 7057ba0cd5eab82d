#!/bin/bash
# Guards the released ABI: the header alone in each language, its constants, and the library's calls
# and struct layouts against the baseline of each version. After adding to the ABI, run this with
# --update.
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

# abidw needs debug information, and should see the public types alone. So it reads a library that
# has the header's declarations and empty bodies, whose symbols must be the real library's.
python3 $baseline/outline.py "$work"
(cd "$work" && gcc -g -w -shared -fPIC -fdebug-prefix-map="$work"=. -I"$OLDPWD/include" outline.c \
    -o libevenly.so && gcc -I"$OLDPWD/include" constants.c -o constants && ./constants >constants.txt)
exported() { nm -D --defined-only --format=just-symbols "$1"; }
diff <(exported "$work/libevenly.so") <(exported build/capi/link/libevenly.so)

{
    abidw "$work/libevenly.so" | python3 $baseline/facts.py
    grep -v '^EVENLY_ABI_VERSION ' "$work/constants.txt" | sed 's/^/constant /'
} >"$work/facts.txt"
current=$baseline/abi-$(sed -n 's/^EVENLY_ABI_VERSION //p' "$work/constants.txt").txt
[ "${1:-}" != --update ] || cp "$work/facts.txt" "$current"
diff "$current" "$work/facts.txt"
for earlier in "$baseline"/abi-*.txt; do
    if grep -vxFf "$work/facts.txt" "$earlier"; then
        echo "These facts of $earlier no longer hold." >&2
        exit 1
    fi
done
