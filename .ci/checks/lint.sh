#!/bin/bash
# clang-format and clang-tidy on all C and C++.
# apt: clang-format clang-tidy
set -euo pipefail

git ls-files -z '*.h' '*.c' '*.hpp' '*.cpp' | xargs -0 clang-format --dry-run --Werror
python3 .ci/tidy.py build
