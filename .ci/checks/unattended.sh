#!/usr/bin/env bash
# Stops `evenly collect` a hundred times, by SIGTERM and by kill -9, and watches its memory on a long
# pipe.
set -euo pipefail

EVENLY_PROGRAM=build/src/cli/evenly python3 -B -m unittest discover -s tests/cli -p long_runs.py
