# Sourced by the checks that use evenly as somebody outside the checkout would. It sets $root, and
# moves to an empty folder, $work, that holds a sample of real data with a header and labels.
root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset EVENLY_LIBRARY EVENLY_LIB_DIR PKG_CONFIG_PATH
head -n 1501 "$root/examples/data/letter.csv" >letters.csv

# Installs build/ under $prefix, and sets $libdir.
install_build() {
    meson install -C "$root/build" --no-rebuild --quiet --destdir "$work/stage"
    local package
    package=$(find "$work/stage" -name evenly.pc)
    sed -i "s|^prefix=|prefix=$work/stage|" "$package"
    export PKG_CONFIG_PATH=${package%/*}
    prefix=$(pkg-config --variable=prefix evenly)
    libdir=$(pkg-config --variable=libdir evenly)
}

# Makes a Git repository of the working tree, and sets $url.
publish() {
    mkdir "$work/evenly"
    git -C "$root" ls-files -z --cached --others --exclude-standard |
        tar -C "$root" --null -T - -c | tar -C "$work/evenly" -x
    git -C "$work/evenly" init --quiet
    git -C "$work/evenly" add .
    git -C "$work/evenly" -c user.name=ci -c user.email= commit --quiet -m 'Working tree'
    url=file://$work/evenly
}

# Fails unless a file holds a weight for each of those rows, with mean 1 and not all equal.
expect_weights() {
    awk -v name="$1" '{ sum += $1; squares += $1 * $1 }
        END { printf "%s: %d weights with mean %.4f\n", name, NR, sum / NR
              exit !(NR == 1500 && (sum / NR - 1) ^ 2 < 1e-8 && squares / NR > 1.05) }' "$1"
}

# Fails unless standard input is what a page of the manual says that its first program prints.
expect_as_shown() {
    diff - <(sed -n '/prints:$/,/^```$/{/^```text$/,${/^```$/q;/^```/!p}}' "$root/docs/$1")
}

# Fails unless a binding's sources use every call of the C ABI, other than to declare it. Options
# may come by name in place of an `_options_init`, and a binding need not spell a number itself.
# $unused may match more calls to pass over.
expect_every_call() {
    local call used
    used=$(grep -hvE '^(@c_call|@c_plain| *(pub\(crate\) )?fn) ' "$@")
    for call in $(cat "$root"/include/evenly/*.h | tr '\n' ' ' |
        grep -oP 'EVENLY_API [\w *]+?\Kevenly_\w+(?=\()' |
        grep -vE "_options_init|label_name${unused:+|$unused}"); do
        if ! grep -qw "$call" <<<"$used"; then
            echo "the binding does not use $call" >&2
            return 1
        fi
    done
}
