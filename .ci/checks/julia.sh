#!/bin/bash
# Tests the Julia package on the installed library, then adds it from a Git repository.
# apt: pkg-config
set -euo pipefail
source .ci/outside.sh
install_build
publish
package=$root/capi/bindings/julia
# The empty last entry stands for Julia's own compiled libraries.
export JULIA_DEPOT_PATH=$work/depot: JULIA_PKG_OFFLINE=true

# An empty registry keeps Pkg from fetching the public one, of which the package needs nothing.
mkdir -p depot/registries/Empty
printf 'name = "Empty"\nuuid = "%s"\n[packages]\n' 00000000-0000-0000-0000-000000000001 \
    >depot/registries/Empty/Registry.toml
julia --project=app -e 'using Pkg; Pkg.add(url = ARGS[1], subdir = "capi/bindings/julia")' "$url"

# Compiling would take longer than these small jobs do.
run() { julia --project=app --optimize=0 --compile=min "$@"; }
run "$root/examples/julia/choose.jl" | expect_as_shown julia.md
run "$root/examples/julia/weigh.jl" letters.csv model.evenly >weights.txt
expect_weights weights.txt
run "$package/test/runtests.jl"
# The calls for a cold start, an attachment and a weighing do all that these do.
unused='collector_cover|collector_save|fit_weigh$' expect_every_call "$package"/src/*.jl

echo '-- without a library, it says how to get one'
export EVENLY_LIBRARY=$work/absent.so
if julia --project=app -e 'using Evenly' 2>message.txt; then exit 1; fi
grep 'meson install' message.txt
