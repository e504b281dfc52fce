# shellcheck shell=bash
# Real files from Debian's packages, which are unpacked into $YARD/packages and not installed.

# samples FOLDER EXTENSION PACKAGE:PATTERN...: copies the files whose paths end in those patterns.
samples() {
    local wanted package file count=0
    mkdir -p "$1" "$YARD/packages"
    for wanted in "${@:3}"; do
        package=$YARD/packages/${wanted%%:*}
        [[ -d $package ]] || (
            cd "$YARD/packages" && apt-get download -qq "${wanted%%:*}" 2>/dev/null &&
                dpkg-deb --extract "$package"_*.deb "$package"
        ) || fail "cannot download ${wanted%%:*}"
        while read -r file; do
            cp "$file" "$1/$((++count)).$2"
        done < <(find "$package" -type f -path "*/${wanted#*:}" -size -512k | sort | sed -n 1,16p)
    done
    ((count > 0)) || fail "no file matches ${*:3}"
}
