#!/bin/bash
# Lints all Python, then installs the package from a wheel and from a Git URL, and tests it.
# pip: numpy ruff mypy pytest build meson-python wheel auditwheel patchelf
# pip: pandas polars pyarrow duckdb scikit-learn dask distributed torch zuko
set -euo pipefail
source .ci/outside.sh
unset PYTHONPATH

cd "$root"
"$PYTHON" -m ruff check .
"$PYTHON" -m ruff format --check .
"$PYTHON" -m mypy --cache-dir "$work/mypy" capi/bindings/python/{evenly,wheel_backend.py}
# One folder at a time, since scripts in different folders may share a name.
git ls-files '*.py' ':!tests' ':!capi/bindings/python' | xargs dirname | sort -u |
    while read -r folder; do
        MYPYPATH=examples/evidence "$PYTHON" -m mypy --cache-dir "$work/mypy" "$folder"/*.py
    done

# With the flags of build/, and a folder beside it, ccache reuses the objects of that build.
setup=(-Db_ndebug=false -Dwerror=true)
"$PYTHON" -m build --wheel --no-isolation --skip-dependency-check --outdir "$work/built" \
    -Cbuild-dir=build-wheel "${setup[@]/#/-Csetup-args=}" .
# Debian 12's patchelf is too old for auditwheel, so the one beside $PYTHON goes first.
PATH=$(dirname "$(command -v "$PYTHON")"):$PATH \
    "$PYTHON" -m auditwheel repair --wheel-dir "$work/repaired" "$work"/built/*.whl
wheel=$(echo "$work"/repaired/evenly-*-py3-none-manylinux*.whl) # for any Python
if "$PYTHON" -m zipfile --list "$wheel" | grep -E '\.(h|hpp|a|pc|cmake) '; then
    echo "the wheel holds development files" >&2
    exit 1
fi

# The examples, where nothing but the wheel and what it requires is installed.
cd "$work"
"$PYTHON" -m venv clean
clean/bin/pip install --quiet "$wheel"
clean/bin/python "$root/examples/python/choose.py" | expect_as_shown python.md
clean/bin/python "$root/examples/python/weigh.py" letters.csv | grep 'with mean 1.00'
clean/bin/evenly info shuttle.evenly
if ldd clean/lib/python*/site-packages/evenly/libevenly.so | grep blas | grep -v "$work"; then
    echo "the wheel uses the system's BLAS" >&2
    exit 1
fi

# From a Git URL, and without the program.
publish
setup+=(-Dprogram=false)
"$PYTHON" -m pip install --quiet --no-deps --no-build-isolation --target from_git \
    "${setup[@]/#/--config-settings=setup-args=}" "git+$url"
PYTHONPATH=from_git "$PYTHON" "$root/examples/python/choose.py" | expect_as_shown python.md

# On a system without the program's headers, the build leaves it out and says why.
mkdir -p system/usr/include
ln -s /usr/include/* system/usr/include
ln -s /usr/lib* system/usr
ln -s /lib* system
rm system/usr/include/{CLI,nlohmann,fast_float}
CMAKE=false CXXFLAGS=--sysroot=$work/system meson setup lacking "$root" -Dpython=true >setup.txt
grep 'program is left out.*CLI11, nlohmann_json, FastFloat' setup.txt

# The wheel's installation again, now with the test packages visible behind it.
"$PYTHON" -c 'import site; print(*site.getsitepackages(), sep="\n")' \
    >"$(clean/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/tests.pth"
PATH=$work/clean/bin:$PATH clean/bin/python -m pytest -p no:cacheprovider "$root/tests/python"
