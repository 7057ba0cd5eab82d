#!/usr/bin/env bash
# A tour of the evenly program. Usage: examples/command_line.sh FOLDER, with evenly on PATH.
# It writes its files to FOLDER.
set -euo pipefail

data=$(cd "$(dirname "$0")/data" && pwd)
mkdir -p "$1"
cd "$1"
cp "$data"/{airports,letter,shuttle,weather}.csv .
head -n 4001 letter.csv >train.csv
{ head -n 1 letter.csv && tail -n 2000 letter.csv; } >valid.csv

# Weigh
evenly weigh airports.csv --columns latitude,longitude -o weights.csv
evenly weigh train.csv --label-column label --ess 0.5 -o weights.npy

# Look for a shortcut. These letters have none, and it says so.
evenly weigh train.csv --label-column label --method shortcut -o weights.npy --groups-out groups.csv

# Now give them one: the letters up to M come from the old scanner, but for every 20th row.
awk -F, -v OFS=, 'NR == 1 { print $0, "scanner"; next } { early = $17 <= "M"; $17 = early ? "A-M" : "N-Z"
    print $0, early == (NR % 20 > 0) ? "old" : "new" }' train.csv >scans.csv
evenly weigh scans.csv --label-column label --method shortcut -o weights.npy

# Even out a number to predict, and weigh later rows alike
{ head -n 1 weather.csv && tail -n 100 weather.csv; } >later.csv
evenly weigh weather.csv --label-column rain --regression -o weights.npy --save-model rain.model
evenly weigh later.csv --label-column rain --regression --model rain.model -o later-weights.npy

# Fit once, use later
evenly fit train.csv --label-column label -o letter.model
evenly info letter.model
evenly score valid.csv --label-column label --model letter.model -o scores.npy
evenly weigh valid.csv --label-column label --model letter.model -o valid-weights.npy --json
evenly transform valid.csv --model letter.model -o coordinates.csv
evenly sample letter.model --class Q --count 100 -o invented.csv
evenly convert letter.model --precision float16 -o small.model

# Weigh from densities got elsewhere
evenly weigh --log-densities scores.npy --labels valid.csv:label --tau 0.1 -o own-weights.npy

# Choose rows to label
evenly select letter.csv --ignore-columns label --keep 300 -o numbers.npy --rows first.csv

# Choose more, where a stand-in classifier is unsure: on every tenth row.
awk 'BEGIN { print "doubt"; for (i = 0; i < 20000; i++) print (i % 10 ? 0.1 : 1) }' >doubt.csv
evenly select letter.csv --ignore-columns label --keep 100 -o more.npy \
    --have first.csv --priority doubt.csv

# Keep two airports of every state, from a table with text and gaps
evenly select airports.csv --keep 200 --min-per state:2 --rows by-state.csv

# Say why
evenly select shuttle.csv --ignore-columns label --keep 300 -o numbers.npy --explain why.csv

# Keep rows to estimate from
evenly select shuttle.csv --ignore-columns label --keep 1000 --method sample -o numbers.npy \
    --rows kept.csv --probabilities chances.npy

# Keep a fiftieth of a stream
cat shuttle.csv | evenly collect - --ignore-columns label --rate 0.02 \
    --state collector.state -o - >passed.csv

# Choose a weighting
evenly tune train.csv --label-column label --validation valid.csv --reduce pca:4 -o tuned.npy

# The losses of a stand-in classifier, which errs on every twentieth row.
awk 'BEGIN { print "loss"; for (i = 0; i < 2000; i++) print (i % 20 == 0) }' >losses.csv

# Bound the risk
evenly risk --gamma 0.1,0.5,1 --uniform-risk 0.02 --target 0.3
evenly risk --gamma 0.5 --losses losses.csv --confidence 0.95 -o worst-case.csv

# Estimate gamma from rows like those that the model will meet: here, the vowels
awk -F, 'NR == 1 || (NR <= 10000 && $NF ~ /[AEIOU]/)' letter.csv >vowels.csv
evenly risk valid.csv --label-column label --losses losses.csv --compare vowels.csv

# Work out the paper's theorems
evenly bounds valid.csv --columns width,high --losses losses.csv

# Find where a rule fails: that there is fog when the air is within 3 degrees of its dew point
awk -F, 'NR == 1 { print "loss"; next } { print ($2 - $3 < 3) != ($7 < 3) }' weather.csv >fog.csv
evenly audit weather.csv --losses fog.csv --ignore-columns visibility --slices 3 -o slices.csv

# Look
evenly report train.csv --ignore-columns label --compare valid.csv --keep 200 -o report.html
evenly report valid.csv --label-column label --losses losses.csv --compare vowels.csv -o audit.html
