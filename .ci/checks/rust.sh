#!/bin/bash
# Lints and tests the crate on the installed library, then uses it from Git, vendored and packaged.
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
cargo run --quiet --example weigh "$work/letters.csv" "$work/model.evenly" >"$work/weights.txt"
expect_weights "$work/weights.txt"

# From here on nothing is installed, so the crate builds the library. With the flags of build/,
# ccache reuses the objects of that build.
unset PKG_CONFIG_PATH
export CXXFLAGS=-Werror
publish

# Usage: new_project NAME ARGUMENT... Moves to a new project, with evenly added by those arguments.
new_project() {
    cargo new --quiet --vcs none --edition 2021 "$work/$1"
    cd "$work/$1"
    cargo add --quiet evenly "${@:2}"
    cp "$root/examples/rust/choose.rs" src/main.rs
}

# Usage: package CHECKOUT FOLDER. Unpacks the crate that `cargo package` makes there.
package() {
    (cd "$1/capi/bindings/rust" && cargo package --quiet --no-verify)
    mkdir "$2"
    tar -C "$2" --strip-components=1 -xf "$CARGO_TARGET_DIR"/package/evenly-*.crate
}

echo '-- from a Git URL'
new_project from_git --git "$url"
cargo run --quiet | expect_as_shown rust.md

echo '-- vendored'
mkdir .cargo
cargo vendor >.cargo/config.toml
rm -r "$CARGO_HOME/git"
cargo run --quiet --offline --target-dir target | expect_as_shown rust.md

echo '-- packaged'
package "$work/evenly" "$work/crate"
new_project packaged --path "$work/crate"
cargo run --quiet | expect_as_shown rust.md

echo '-- packaged from a checkout without symbolic links, it says what is wrong'
git clone --quiet --config core.symlinks=false "$url" "$work/linkless"
package "$work/linkless" "$work/hollow"
if (cd "$work/hollow" && cargo check --quiet --target-dir target) 2>message.txt; then exit 1; fi
grep 'without symbolic links' message.txt

echo '-- no_std, without BLAS, from that checkout itself'
new_project bare --path "$work/linkless/capi/bindings/rust" --no-default-features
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
