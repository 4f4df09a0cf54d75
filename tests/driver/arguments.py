# RUN: %python %s
"""`kc run`: values on the command line, and what it prints."""
import re
import struct
import unittest

from harness.command import CommandTest

SOURCE = """
struct Mixed { char tag; double weight; short pair[2]; int low : 3; };
struct Matrix { int width; const float *cells; };
__device__ unsigned calls = 10;
__constant__ int table[2][2];
__global__ void scalars(long long a, unsigned long long b, int c, float d, bool e, long long *out, float *real) {
    out[0] = a; out[1] = b; out[2] = c; out[3] = e; *real = d;
}
__global__ void records(Mixed m, float3 v, Mixed *out, float3 *vectors) { *out = m; vectors[1] = v; }
__global__ void matrix(Matrix m, float *out, int *optional) { *out = optional ? 0 : m.cells[m.width]; }
__global__ void variables(int *out) { *out = table[1][0]; calls++; }
__global__ void count(int *out) { atomicAdd(out, 1); }
__global__ void stray(int *out, long long at) { out[at + blockIdx.x] = 1; }
__global__ void keep(const int *fixed, unsigned char *bytes, float *reals) {}
"""


class Arguments(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("k.k", SOURCE)

    def results(self, kernel, words):
        lines = self.kc("run", "k.k", f"-kernel={kernel}", *words.split()).stdout.splitlines()
        return dict(line.split(" = ") for line in lines)

    def test_scalars(self):
        got = self.results("scalars", "a=-9223372036854775808 b=18446744073709551615 c=0xfffffffe d=0.1f e=true out=zeros:4 real=0")
        self.assertEqual((got["out[4]"], got["real[1]"]), ("-9223372036854775808 -1 -2 1", "0.1"))

    def test_a_float_is_rounded_once(self):
        # Just above the midpoint of two floats; by way of a double it would be a tie, and round down.
        self.results("scalars", "a=0 b=0 c=1e3 d=1.00000005960464477539062500001 e=0 out=zeros:4 real=0 -save=real:r.bin")
        self.assertEqual(self.read("r.bin"), struct.pack("f", 1 + 2.0**-23))

    def test_structs(self):
        got = self.results("records", "m=1,2.5,3,4,-4 v=7,8,9 out=zeros:1 vectors=iota:2")
        self.assertEqual((got["out[1]"], got["vectors[2]"]), ("{1 2.5 3 4 -4}", "{0 1 2} {7 8 9}"))
        got = self.results("records", "m.pair[1]=6 m.low=-1 v.y=2 out=zeros:1 vectors=zeros:2")
        self.assertEqual((got["out[1]"], got["vectors[2]"]), ("{0 0 0 6 -1}", "{0 0 0} {0 2 0}"))

    def test_pointers(self):
        self.assertEqual(self.results("matrix", "m.width=2 m.cells=5,6,7 out=0 optional=null")["out[1]"], "7")

    def test_variables(self):
        self.assertEqual(self.results("variables", "out=0 table=1,2,3,4"), {"out[1]": "3", "calls[1]": "11"})
        self.assertEqual(self.kc("run", "k.k", "-kernel=variables", "out=0", "calls=4", "-repeat=2", "-save=calls:-").stdout, "5\n")

    def test_generators_and_abridging(self):
        got = self.results("keep", "fixed=1 bytes=iota:258 reals=random:20")
        self.assertNotIn("fixed[1]", got)
        self.assertEqual(got["bytes[258]"], "0 1 2 3 4 5 6 7 8 9 10 11 ... 254 255 0 1")
        reals = set(map(float, got["reals[20]"].split()))
        self.assertTrue(len(reals) == 20 and 0 <= min(reals) and max(reals) < 1)
        seeded = [self.results("keep", f"fixed=1 bytes=1 reals=random:4:{seed}")["reals[4]"] for seed in (1, 1, 2)]
        self.assertTrue(seeded[0] == seeded[1] != seeded[2])

    def test_repeat_and_dispatches(self):
        done = self.kc(*"run k.k -kernel=count out=0 -grid=10,2 -block=3 -max-groups=4,1 -repeat=3 -v".split())
        self.assertIn("out[1] = 60\n", done.stdout)
        self.assertRegex(done.stderr, r"device: .+\ndispatches: 6\ntime: [\d.]+ ms, the median of 3 launches")

    def test_emulation_keeps_the_dispatch_limit(self):
        done = self.kc(*"run k.k -kernel=count out=0 -grid=65536 -target=sm_20 -emulate -v".split())
        self.assertIn("out[1] = 65536\n", done.stdout)
        self.assertIn("dispatches: 2\n", done.stderr)

    def test_stray_accesses_do_not_take_kc_down(self):
        words = "run k.k -kernel=stray out=zeros:4 -save=out:out.txt".split()
        self.refuses(1, "^kc: error: the launch crashed.*-check.*\n$", *words, "-grid=64", "at=500000")
        self.assertNotIn("out.txt", self.names())
        for at in (4, -1):
            self.assertIn("warning: the kernel wrote outside 'out', which has 4 elements", self.kc(*words, f"at={at}").stderr)
        self.assertEqual(self.kc(*words, "at=3").stderr, "")

    def test_wrong_values(self):
        for words, status, message in [
            ("out=0", 2, "pick one with -kernel=NAME: scalars, records"),
            ("-kernel=count", 2, "needs a value for 'out' (int32_t *)"),
            ("-kernel=count otu=1", 2, "did you mean 'out'"),
            ("-kernel=count out=1 out=2", 2, "given twice"),
            ("-kernel=count out=2147483648", 2, "does not fit int32_t"),
            ("-kernel=count out=1.5", 2, "not a whole number"),
            ("-kernel=count out=1,,2", 2, "is not a number"),
            ("-kernel=count out=data.csv", 2, "out=@data.csv"),
            ("-kernel=count out=zeroes:4", 2, "did you mean 'zeros'"),
            ("-kernel=count out=zeros:-1", 2, "whole number"),
            ("-kernel=count out=0 -save=ou:x", 2, "did you mean 'out'"),
            ("-kernel=count out=@missing.npy", 1, "cannot read 'missing.npy'"),
            ("-kernel=count out=zeros:1e19", 1, "out of memory"),
            ("-kernel=count out=0 -block=2048", 1, "1024"),
            ("-kernel=keep fixed=1 bytes=-1 reals=0", 2, "holds 0 to 255"),
            ("-kernel=keep fixed=1 bytes=1 reals=1e39", 2, "too large for a float"),
            ("-kernel=records v=1,2", 2, "each float3 of 'v' takes 3"),
            ("-kernel=records m.low=4", 2, "holds -4 to 3"),
            ("-kernel=records m.pair[2]=1", 2, "no field"),
            ("-kernel=scalars c=1,2", 2, "takes 1 number, not 2"),
            ("-kernel=variables table=1,2", 2, "takes 4 numbers, not 2"),
        ]:
            with self.subTest(words):
                self.refuses(status, re.escape(message), "run", "k.k", *words.split())


unittest.main()
