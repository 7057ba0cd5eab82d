#!/bin/bash
# Runs the examples of each release, unchanged, on the current library, program and bindings. An
# archive in tests/abi holds a release's examples, headers and Python package, as `git archive` gave
# them. The everyday tests open its saved files.
# apt: pkg-config
# pip: numpy scikit-learn
set -euo pipefail
source .ci/outside.sh
install_build
export PATH=$prefix/bin:$PATH LD_LIBRARY_PATH=$libdir EVENLY_LIBRARY=$libdir/libevenly.so
tail -n +2 letters.csv | cut -d, -f1-16 >rows.csv

for archive in "$root"/tests/abi/release-*.tar.gz; do
    old=$work/$(basename "$archive" .tar.gz)
    mkdir "$old"
    tar -C "$old" -xf "$archive"
    examples=$old/examples
    ln -s "$root/examples/data" "$examples/data"

    for headers in "$old/include" "$prefix/include"; do
        echo "-- C and C++, with $headers"
        build() { "$@" -I"$headers" -L"$libdir" -levenly -lm; }
        build cc "$examples/c/fit.c" -o fit
        build cc "$examples/c/score.c" -o score
        build cc "$examples/devices/logger.c" -o logger
        build c++ -std=c++17 "$examples/cpp/weigh.cpp" -o weigh
        ./fit 16 model.evenly <rows.csv >fitted.txt
        ./score model.evenly <rows.csv | cut -d, -f2 >scored.txt
        ./weigh letters.csv labelled.evenly >cpp.txt
        for weights in fitted.txt scored.txt cpp.txt; do expect_weights $weights; done
        head -n 3000 "$examples/data/shuttle.csv" | ./logger | wc -l | grep -x 1000
    done

    for package in "$old" "$root"; do
        echo "-- Python, with the package in $package"
        export PYTHONPATH=$package/capi/bindings/python
        "$PYTHON" -B "$examples/python/weigh.py" letters.csv | grep 'with mean 1.00'
        "$PYTHON" -B "$examples/risk/validate.py" >/dev/null
    done

    if [ -f "$examples/command_line.sh" ]; then
        echo '-- the program'
        bash "$examples/command_line.sh" "$old/tour" >/dev/null
        test "$(wc -l <"$old/tour/kept.csv")" -eq 1001
    fi

    echo '-- Julia'
    JULIA_DEPOT_PATH=$work/depot: julia --project="$root/capi/bindings/julia" \
        "$examples/julia/weigh.jl" letters.csv julia.evenly >julia.txt
    expect_weights julia.txt

    echo '-- Rust'
    cargo new --quiet --vcs none --edition 2021 "$old/rust"
    cp "$examples/rust/weigh.rs" "$old/rust/src/main.rs"
    (cd "$old/rust" && cargo add --quiet --offline --path "$root/capi/bindings/rust" &&
        cargo run --quiet --offline "$work/letters.csv" rust.evenly) >rust.txt
    expect_weights rust.txt
done

echo "-- the first programs of today's pages for C and C++"
cp "$root"/examples/{c/choose.c,cpp/choose.cpp} .
cc choose.c -o choose $(pkg-config --cflags --libs evenly)
./choose | expect_as_shown c-api.md
c++ -std=c++17 choose.cpp -o choose $(pkg-config --cflags --libs evenly)
./choose | expect_as_shown cpp.md
