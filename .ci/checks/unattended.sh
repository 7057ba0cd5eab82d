#!/usr/bin/env bash
# Stops `evenly collect` a hundred times, by SIGTERM and by kill -9, and watches its memory on a long
# pipe. Then it runs the commands that docs/unattended.md quotes.
set -euo pipefail

export PATH="$PWD/build/src/cli:$PATH"
EVENLY_PROGRAM=build/src/cli/evenly python3 -B -m unittest discover -s tests/cli -p long_runs.py

data=$PWD/examples/data
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
awk -F, -v OFS=, '{ $NF = NR == 1 ? "clock" : NR; print }' "$data/shuttle.csv" >whole.csv

for rows in 20000 30000; do
    head -n $((rows + 1)) whole.csv >log.csv
    evenly collect log.csv --time-column clock --rate 0.02 --before 5 --after 5 \
        --skip-bad-rows --state rate.state --replay-from 0 --rows kept.csv --annotate
done
tail -n +2 kept.csv | cut -d, -f1 | sort --check --numeric-sort --unique

cp log.csv north.csv
{ head -n 1 whole.csv && tail -n 10000 whole.csv; } >south.csv
evenly collect north.csv --time-column clock --keep 500 --device 1 --state north.state -o north.npy
evenly collect south.csv --time-column clock --keep 500 --device 2 --state south.state -o south.npy
evenly merge north.state south.state --keep 600 --rows merged.csv --annotate
test "$(wc -l <merged.csv)" -eq 601
