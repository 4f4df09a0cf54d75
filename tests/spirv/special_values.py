# NaN, infinity and -0 survive a driver's algebra.
# Releases of lavapipe that cut loops short also ignore the request.
# REQUIRES: lavapipe && vulkan-long-loops
# RUN: %drivers_leak
# RUN: %python %s %kc spirv
import math

from harness.launch import Launch
from harness.reference import f32
from spirv.Inputs.places import run_on_places

SOURCE = """
__global__ void specials(float *f) {
    float zero = f[0], nan = f[1], infinity = f[2];
    f[0] = -zero + 0.0f;
    f[1] = nan * 0;
    f[2] = infinity - infinity;
    f[3] = 0 - zero;
}
"""


def is_right(got):
    return math.isnan(got[1]) and math.isnan(got[2]) and bytes(got[:1] + got[3:]) == bytes(8)


run_on_places([Launch(SOURCE, "specials", 1, 1, dict(f=f32([0, math.nan, math.inf, 1])), dict(f=is_right))])
