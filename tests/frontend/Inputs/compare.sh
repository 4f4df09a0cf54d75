# compare.sh KC SOURCE SCRATCH COMPILER...: the source prints the same from kc and from the host's compiler.
# shellcheck shell=sh
set -e
kc=$1 source=$2 scratch=$3
shift 3
"$@" -std=c++17 -w -fwrapv -fsigned-char -x c++ "$source" -o "$scratch.host"
"$scratch.host" > "$scratch.expected"
"$kc" run -w -grid=1 -block=1 "$source" > "$scratch.output"
grep "^[0-9]" "$scratch.output" > "$scratch.actual" # without the __device__ variables
test -s "$scratch.expected"
diff "$scratch.expected" "$scratch.actual"
