#!/bin/bash
# Runs the study, the risk examples and the DD risk benchmark, each at a small size.
# apt: dataset-fashion-mnist
# pip: numpy scipy matplotlib pillow threadpoolctl
set -euo pipefail

export PYTHONPATH=$PWD/capi/bindings/python EVENLY_LIBRARY=$PWD/build/capi/link/libevenly.so

"$PYTHON" examples/study/study.py --quick --output build/study
"$PYTHON" examples/risk/validate.py
"$PYTHON" examples/risk/finetune.py --quick
"$PYTHON" tests/bench/dd_risk.py --rows 100000
