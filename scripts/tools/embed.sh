#!/bin/sh
# Writes the C source that holds the named files: embed.sh [NAME=]FILE...
set -eu
echo '#include "core/embedded.h"'
n=0
for file; do
    echo "static const unsigned char file$n[] = {"
    od -An -v -tx1 "${file#*=}" | sed 's/ \(..\)/0x\1,/g'
    echo '0};'
    n=$((n + 1))
done
echo 'const halo_embedded_file halo_embedded_files[] = {'
n=0
for file; do
    echo "{\"${file%%=*}\", (const char *)file$n},"
    n=$((n + 1))
done
echo '{0, 0}};'
