#!/bin/sh
# Checks that a shared library exports luaopen_halo, and otherwise only halo_*: exports.sh LIBRARY
set -eu
nm -D --defined-only "$1" | awk -v library="$1" '
$3 == "luaopen_halo" { opens = 1; next }
$3 !~ /^halo_/ { print library " exports " $3 "; expected only halo_* and luaopen_halo"; failed = 1 }
END {
    if (!opens)
        print library " does not export luaopen_halo"
    exit failed || !opens
}'
