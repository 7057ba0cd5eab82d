#!/bin/bash
# Lints and tests the crate on the installed library, then uses it as a Git dependency.
# apt: pkg-config
set -euo pipefail
source .ci/outside.sh
install_build
export CARGO_TARGET_DIR=$work/target CARGO_HOME=$work/cargo RUSTDOCFLAGS='-D warnings'

cd "$root/capi/bindings/rust"
cargo fmt --check
rustfmt --check --edition 2021 tests/no_std/*.rs
cargo clippy --quiet --all-targets -- -D warnings
cargo doc --quiet
cargo test --quiet
expect_every_call src/*.rs src/*/*.rs

# From here on nothing is installed, so the crate builds the library.
cd "$work"
unset PKG_CONFIG_PATH
publish

echo '-- the example'
cargo new --quiet --vcs none weigh && cd weigh
cargo add --quiet evenly --git "$url"
cp "$root/examples/rust/weigh.rs" src/main.rs
cargo run --quiet ../letters.csv model.evenly >weights.txt
expect_weights weights.txt

echo '-- no_std, without BLAS'
cd "$work"
cargo new --quiet --vcs none --edition 2021 bare && cd bare
cargo add --quiet evenly --git "$url" --no-default-features
cp "$root/capi/bindings/rust/tests/no_std/program.rs" src/main.rs
cp "$root/tests/conformance/model.evenly" src
export CARGO_PROFILE_RELEASE_PANIC=abort CARGO_PROFILE_RELEASE_LTO=true
cargo run --quiet --release
if nm -u "$work/target/release/bare" | grep -E 'malloc|blas|GLIBCXX'; then exit 1; fi
if readelf -d "$work/target/release/bare" | grep -E 'NEEDED.*(blas|c\+\+)'; then exit 1; fi

echo '-- no_std, under cover, without code for models'
model_code='evenly::(Model|Flow|Scorer|Learner)\b|evenly_(model|fit)_'
# Any state's header may hold a model's file and the options that fitted it.
header_code='::(model_file\(|read_format_1\(|table_of<)'
nm -C "$work/target/release/bare" | grep -cE "$model_code"
cp "$root/capi/bindings/rust/tests/no_std/logger.rs" src/main.rs
cargo run --quiet --release
if nm -C "$work/target/release/bare" | grep -vE "$header_code" | grep -E "$model_code|malloc"; then
    exit 1
fi

cd "$root/capi/bindings/rust"
EVENLY_LIB_DIR=$libdir cargo clippy --quiet --no-default-features -- -D warnings
