#!/usr/bin/env bash
# Builds the program with Apache Arrow from conda-forge, and runs its Parquet tests. The options are
# those of build/, so ccache has every file but the two that see Arrow.
# pip: pyarrow
set -euo pipefail
source .ci/setup.sh

arrow=$cache/arrow
rm -rf build-parquet
micromamba create --quiet --yes --prefix "$arrow" --channel conda-forge libparquet
meson setup build-parquet -Dparquet=enabled -Dpkg_config_path="$arrow/lib/pkgconfig" \
    -Dcpp_link_args="-L$arrow/lib -Wl,-rpath,$arrow/lib"
# The system's packages come first, or the zlib beside Arrow would change every file's flags.
search=$(pkg-config --variable=pc_path pkg-config | tr : ,),$arrow/lib/pkgconfig
meson configure build-parquet -Dwerror=true -Dpkg_config_path="$search"
ninja -C build-parquet src/cli/evenly >/dev/null

EVENLY_PROGRAM=build-parquet/src/cli/evenly "$PYTHON" -B -m unittest discover -s tests/cli \
    -p parquet_files.py
