#!/bin/bash
# Checks the gains that the manual claims, on the real tasks.
# apt: dataset-fashion-mnist
# pip: numpy scikit-learn pytest
set -euo pipefail

export PYTHONPATH=$PWD/capi/bindings/python:$PWD/examples/evidence
export EVENLY_LIBRARY=$PWD/build/capi/link/libevenly.so
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

"$PYTHON" -m pytest -q -p no:cacheprovider tests/evidence
