#!/usr/bin/env bash
# Runs the tour that docs/command-line.md quotes, and checks that it or docs/options.md names every flag.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PATH="$PWD/build/src/cli:$PATH"

examples/command_line.sh "$scratch" >"$scratch/tour.log"
test "$(wc -l <"$scratch/kept.csv")" -eq 1001

commands=$(evenly --help | sed -n '/^Subcommands/,$ s/^  \([a-z]*\) .*/\1/p')
flags=$(for command in $commands; do evenly "$command" --help; done | grep -o -- '--[a-z-]*' | sort -u)
for flag in $flags; do
    option=${flag#--}
    if ! grep -q -- "\`${flag}[\` ]" docs/command-line.md && ! grep -q "\`${option//-/_}\`" docs/options.md; then
        echo "docs/command-line.md does not name $flag" >&2
        exit 1
    fi
done
echo "command line: the tour ran, and the manual names all $(wc -w <<<"$flags") flags"
