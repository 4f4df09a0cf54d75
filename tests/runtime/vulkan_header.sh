# The runtime compiles to the same machine code with its own declarations of Vulkan as with Vulkan's header.
# shellcheck shell=sh
# RUN: sh %s %root %t
set -e
for source in "$1"/runtime/vulkan_*.c; do
    cc -O1 -Werror -c "$source" -o "$2.own.o"
    cc -O1 -Werror -DKC_VULKAN_SDK -c "$source" -o "$2.sdk.o"
    cmp "$2.own.o" "$2.sdk.o"
done
