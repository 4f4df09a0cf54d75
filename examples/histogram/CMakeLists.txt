# cmake -B build && cmake --build build && build/histogram

cmake_minimum_required(VERSION 3.20)
project(histogram C)

find_package(kc REQUIRED)

add_executable(histogram main.c)
kc_add_kernels(histogram FILES histogram.k TARGETS sm_35 spirv cpu OPTIONS -atomics=reproducible)
