#!/bin/sh
# large_grid.sh KC TARGET: builds large_grid.c with the stub for that target, and runs it.
# REQUIRES: cuda-gpu
# RUN: env CC='%cc' sh %s %kc sm_20
# RUN: env CC='%cc' sh %s %kc sm_30
set -eu
kc=$1 target=$2 here=$(dirname "$0") folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
case $target in
sm_*) api=KC_CUDA ;;
*) api=KC_VULKAN ;;
esac

"$kc" "-target=$target" "$here/pixels.k" -o "$folder/pixels.code"
# shellcheck disable=SC2046 # these print several words
${CC:-cc} -std=c99 "-DAPI=$api" "-I$folder" $("$kc" -cflags) "$here/large_grid.c" "$folder/pixels.kc.c" $("$kc" -libs) \
    -o "$folder/program"
"$folder/program"
