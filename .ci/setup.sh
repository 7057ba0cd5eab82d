# Sourced, from the repository root, by the commands that install what they need.

build_packages='g++ meson ninja-build pkg-config cmake libxtensor-dev libxtensor-blas-dev
    libxsimd-dev libopenblas-dev libcli11-dev nlohmann-json3-dev libfast-float-dev zlib1g-dev'
cache=${XDG_CACHE_HOME:-$HOME/.cache}/evenly

# Installs the Debian packages that are missing. Elsewhere it names them, and the build then stops at
# the first one that is really absent.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages:" "$@" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}"
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs Python packages in an environment of evenly's own, whose interpreter is $PYTHON.
PYTHON=${PYTHON:-$cache/venv/bin/python}
need_python() {
    [ -x "$PYTHON" ] || python3 -m venv "${PYTHON%/bin/*}"
    "$PYTHON" -m pip install --quiet --no-compile "$@"
}

# Usage: configure FOLDER [OPTION...]. Sets a build up, or changes the options of one that exists.
configure() {
    local again=() log
    [ ! -f "$1/build.ninja" ] || again=(--reconfigure)
    log=$(meson setup "${again[@]}" "$@" 2>&1) || { echo "$log" >&2; return 1; }
}
