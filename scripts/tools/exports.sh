#!/bin/sh
# Checks that each library exports the functions of the header, and nothing else: exports.sh HEADER LIBRARY...
set -eu
header=$1 && shift
declared=$(sed -n 's/^HALO_API [^(]*[ *]\([a-z_0-9]*\)(.*/\1/p' "$header")
status=0
for library; do
    case $library in *.a) table=-g ;; *) table=-D ;; esac
    exported=$(nm $table --defined-only "$library" | awk 'NF == 3 { print $3 }')
    for name in $(printf '%s\n' $declared $exported | sort | uniq -u); do
        echo "$name is in one of $header and the exports of $library; expected both or neither"
        status=1
    done
done
exit $status
