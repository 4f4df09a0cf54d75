// What a rotate of each width becomes on each kind of target, and what -explain says of it.
// RUN: %kc -target=sm_35 -explain %s -o - 2> %t | FileCheck %s --check-prefix=SHF
// RUN: FileCheck %s --check-prefix=WHY < %t
// RUN: %kc -target=sm_30 -explain %s -o - 2> %t | FileCheck %s --check-prefix=OLD --implicit-check-not=shf.
// RUN: FileCheck %s --check-prefix=WHY-OLD < %t
// RUN: %kc -target=sm_35 -rotate=expand -explain %s -o - 2> %t | FileCheck %s --check-prefix=PLAIN --implicit-check-not=shf.
// RUN: FileCheck %s --check-prefix=WHY-PLAIN < %t
// RUN: %kc -target=cpu -explain %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WHY-CPU
// RUN: %kc -target=hlsl -explain %s -o %t.hlsl 2>&1 | FileCheck %s --check-prefix=WHY-HLSL
#include <stdint.h>

// SHF-LABEL: .entry constant(
// SHF: shf.l.wrap.b32 {{.*}}, 7;
// SHF-NOT: sh{{[flr]}}.
// OLD-LABEL: .entry constant(
// OLD-DAG: shl.b32 {{.*}}, 7;
// OLD-DAG: shr.u32 {{.*}}, 25;
// PLAIN-LABEL: .entry constant(
// PLAIN-DAG: shl.b32 {{.*}}, 7;
// PLAIN-DAG: shr.u32 {{.*}}, 25;
// WHY: :[[@LINE+5]]:{{.*}} 32-bit rotate left by 7 becomes shf
// WHY-OLD: 32-bit rotate left by 7 becomes shifts; sm_30 has no funnel shift
// WHY-PLAIN: 32-bit rotate left by 7 becomes shifts, as -rotate=expand asks
// WHY-CPU: 32-bit rotate left by 7 becomes the processor's rotate
// WHY-HLSL: 32-bit rotate left by 7 becomes a call of a helper
__global__ void constant(uint32_t *x) { *x = *x << 7 | *x >> 25; }

// SHF-LABEL: .entry variable(
// SHF-NOT: and.
// SHF: shf.r.wrap.b32
// OLD-LABEL: .entry variable(
// OLD-COUNT-2: and.b32 {{.*}}, 31;
// WHY: 32-bit rotate right by a variable count becomes shf
__global__ void variable(uint32_t *x, uint32_t n) { *x = *x >> (n & 31) | *x << (-n & 31); }

// SHF-LABEL: .entry whole_bytes(
// SHF: prmt.b32
// SHF-NOT: sh{{[flr]}}.
// OLD-LABEL: .entry whole_bytes(
// OLD: prmt.b32
// PLAIN-LABEL: .entry whole_bytes(
// PLAIN-NOT: prmt
// PLAIN: ret;
// WHY: 32-bit rotate left by 24 becomes prmt
__global__ void whole_bytes(uint32_t *x) { *x = *x >> 8 | *x << 24; }

// SHF-LABEL: .entry byte_swap(
// SHF: prmt.b32 {{.*}}, 0x123U;
// SHF-NOT: sh{{[flr]}}.
__global__ void byte_swap(uint32_t *x) { *x = *x << 24 | (*x & 0xff00) << 8 | (*x >> 8 & 0xff00) | *x >> 24; }

// SHF-LABEL: .entry wide(
// SHF-COUNT-2: shf.l.wrap.b32 {{.*}}, 13;
// SHF-NOT: shf.
// WHY: 64-bit rotate left by 45 becomes shf on each 32-bit half
// WHY-CPU: 64-bit rotate left by 45 becomes the processor's rotate
__global__ void wide(uint64_t *x) { *x = *x << 45 | *x >> 19; }

// SHF-LABEL: .entry halves(
// SHF-NOT: shf.
// WHY: 64-bit rotate left by 32 becomes moves
__global__ void halves(uint64_t *x) { *x = *x << 32 | *x >> 32; }

// SHF-LABEL: .entry narrow(
// SHF: shf.l.wrap.b32
// WHY: 8-bit rotate left by a variable count becomes shf
// WHY-OLD: 8-bit rotate left by a variable count becomes shifts
__global__ void narrow(uint8_t *x, uint32_t n) { *x = *x << (n & 7) | *x >> (-n & 7); }

// WHY: 16-bit rotate left by 8 becomes prmt
__global__ void narrow_swap(uint16_t *x) { *x = *x << 8 | *x >> 8; }

// WHY: 32-bit funnel shift left by 7 becomes shf
// WHY-CPU: 32-bit funnel shift left by 7 becomes the processor's double shift
__global__ void funnel(uint32_t *x) { *x = x[0] << 7 | x[1] >> 25; }

// Above 32 both shifts give 0, which a select keeps.
// SHF-LABEL: .entry unmasked_funnel(
// SHF: shf.l.clamp.b32
// SHF: selp.b32
__global__ void unmasked_funnel(uint32_t *x, uint32_t n) { *x = x[0] << n | x[1] >> (32 - n); }
