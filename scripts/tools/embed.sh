#!/bin/sh
# Writes the C source that has the assembler take in the named files: embed.sh [NAME=]FILE...
set -eu
echo '#include "core/embedded.h"'
n=0
for file; do
    printf '__asm__(".pushsection .rodata; file%d: .incbin \\"%s\\"; .byte 0; .popsection");\n' $n "${file#*=}"
    echo "extern const char file$n[] __attribute__((visibility(\"hidden\")));"
    n=$((n + 1))
done
echo 'const halo_embedded_file halo_embedded_files[] = {'
n=0
for file; do
    echo "{\"${file%%=*}\", file$n},"
    n=$((n + 1))
done
echo '{0, 0}};'
