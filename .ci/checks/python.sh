#!/bin/bash
# Lints all Python, then builds the wheel and tests it as it is installed.
# pip: numpy ruff mypy pytest build meson-python auditwheel patchelf
# pip: pandas polars pyarrow duckdb scikit-learn dask distributed torch zuko
set -euo pipefail

root=$PWD
work=$root/build/python
rm -rf "$work"
mkdir -p "$work"
unset EVENLY_LIBRARY PYTHONPATH

"$PYTHON" -m ruff check .
"$PYTHON" -m ruff format --check .
"$PYTHON" -m mypy --cache-dir "$work/mypy" capi/bindings/python/evenly
# One folder at a time, since scripts in different folders may share a name.
git ls-files '*.py' ':!tests' ':!capi/bindings/python' | xargs dirname | sort -u |
    while read -r folder; do
        MYPYPATH=examples/evidence "$PYTHON" -m mypy --cache-dir "$work/mypy" "$folder"/*.py
    done

# With the flags of build/, and a folder beside it, ccache reuses the objects of that build.
"$PYTHON" -m build --wheel --no-isolation --skip-dependency-check --outdir "$work/built" \
    -Cbuild-dir=build-wheel -Csetup-args=-Db_ndebug=false -Csetup-args=-Dwerror=true .
# Debian 12's patchelf is too old for auditwheel, so the one beside $PYTHON goes first.
PATH=$(dirname "$(command -v "$PYTHON")"):$PATH \
    "$PYTHON" -m auditwheel repair --wheel-dir "$work/repaired" "$work"/built/*.whl
wheel=$(echo "$work"/repaired/*.whl)
if "$PYTHON" -m zipfile --list "$wheel" | grep -E '\.(h|hpp|a|pc|cmake) '; then
    echo "the wheel holds development files" >&2
    exit 1
fi

# The main job, where nothing but the wheel and what it requires is installed.
cd "$work"
"$PYTHON" -m venv clean
clean/bin/pip install --quiet "$wheel"
clean/bin/python "$root/examples/python/weigh.py" "$root/examples/data/shuttle.csv"
clean/bin/evenly info shuttle.evenly
if ldd clean/lib/python*/site-packages/evenly/libevenly.so | grep blas | grep -v "$work"; then
    echo "the wheel uses the system's BLAS" >&2
    exit 1
fi

# The same installation, now with the test packages visible behind it.
"$PYTHON" -c 'import site; print(*site.getsitepackages(), sep="\n")' \
    >"$(clean/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/tests.pth"
PATH=$work/clean/bin:$PATH clean/bin/python -m pytest -p no:cacheprovider "$root/tests/python"
