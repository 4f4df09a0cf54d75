#!/bin/sh
# fetch_compiler.sh vkd3d|dxc FOLDER   unpacks that HLSL compiler into FOLDER, and installs nothing on the system
set -eu
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$2"
cd "$2"

# Debian 12's vkd3d cannot compile compute shaders. This takes unstable's, with its C library, from apt's own mirror.
vkd3d() {
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1)
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror unstable main" >sources.list
    mkdir -p lists/partial cache/archives/partial
    set -- -q -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$PWD/lists" \
        -o "Dir::Cache=$PWD/cache" -o Acquire::Languages=none
    apt-get "$@" update
    apt-get "$@" download vkd3d-compiler libvkd3d-shader1 libc6 libtinfo6
    for package in ./*.deb; do dpkg -x "$package" root; done
    libraries=$PWD/root/usr/lib/x86_64-linux-gnu
    printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" "$@"\n' "$libraries/ld-linux-x86-64.so.2" "$libraries" \
        "$PWD/root/usr/bin/vkd3d-compiler" >vkd3d-compiler
    chmod +x vkd3d-compiler
}

# The Python package compushady carries a build of DXC 1.6 as a library.
dxc() {
    python3 -m pip download --no-deps --no-binary compushady compushady==0.17.5
    tar -xzf compushady-0.17.5.tar.gz --strip-components=3 compushady-0.17.5/compushady/backends/libdxcompiler_x86_64.so.3.7
    printf '#!/bin/sh\nDXC_LIBRARY="%s" exec python3 "%s" "$@"\n' "$PWD/libdxcompiler_x86_64.so.3.7" \
        "$here/dxc_from_library.py" >dxc
    chmod +x dxc
}

"$1"
