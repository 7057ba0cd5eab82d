#!/bin/bash
# The bindings' declarations and the page of options are what the header and the table give now.
set -euo pipefail

python3 -B capi/generate/run.py --check
