#!/bin/bash
# clang-format and clang-tidy on all C and C++, and the manual against the files that it quotes.
# apt: clang-format clang-tidy
set -euo pipefail

git ls-files -z '*.h' '*.c' '*.hpp' '*.cpp' | xargs -0 clang-format --dry-run --Werror
python3 .ci/manual.py
python3 .ci/tidy.py build
