#!/usr/bin/env bash
# Runs the manual's commands and checks its samples and links. Then checks that it names every flag.
set -euo pipefail

export PATH="$PWD/build/src/cli:$PATH"
python3 .ci/manual.py

commands=$(evenly --help | sed -n 's/^  \([a-z]\+\)   *[A-Z].*/\1/p')
flags=$(for command in $commands; do evenly "$command" --help; done | grep -o -- '--[a-z-]*' | sort -u)
for flag in $flags; do
    option=${flag#--}
    if ! grep -qE -- "$flag([^a-z-]|$)" docs/*.md && ! grep -q "\`${option//-/_}\`" docs/options.md; then
        echo "the manual does not name $flag" >&2
        exit 1
    fi
done
echo "the manual names all $(wc -w <<<"$flags") flags of $(wc -w <<<"$commands") commands"
