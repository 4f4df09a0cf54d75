// The memory holds the gangs, room for those that they may fork into, and then their frames with a margin on each side.
#include "cpu_gangs.h"

static const kc_cpu_gang_code *choose_code(const kc_job *job, kc_cpu_simd simd) {
    const kc_cpu_kernel *kernel = job->entry->cpu;
    for (uint64_t left = kernel->format >= 2 ? kernel->gang_code_count : 0; left; left--) {
        const kc_cpu_gang_code *code = &kernel->gang_codes[left - 1];
        if (code->simd <= (uint32_t)simd && job->block[0] >= code->least_row && job->block[0] % code->row_multiple == 0)
            return code;
    }
    return NULL;
}

// Each fork takes a lane or more from its gang, so there are never more gangs than lanes.
static uint64_t bytes_before_frames(const kc_cpu_gangs *gangs) {
    return gangs->code->gang_bytes * gangs->count * (gangs->code->forks ? gangs->code->lanes : 1) + KC_CPU_MARGIN;
}

static uint64_t frame_stride(const kc_cpu_gang_code *code) {
    return code->stops ? kc_round_up(code->frame_bytes, code->frame_alignment) : 0;
}

kc_cpu_gangs kc_cpu_plan_gangs(const kc_job *job, kc_cpu_simd simd) {
    kc_cpu_gangs gangs = {.code = choose_code(job, simd)};
    if (!gangs.code)
        return gangs;
    const uint32_t threads = job->block[0] * job->block[1] * job->block[2];
    gangs.row = gangs.code->is_flat ? threads : job->block[0];
    gangs.rows_in_plane = job->block[1];
    gangs.count = (gangs.row + gangs.code->lanes - 1) / gangs.code->lanes * (threads / gangs.row);
    gangs.bytes = bytes_before_frames(&gangs) + gangs.code->frame_alignment +
                  frame_stride(gangs.code) * (gangs.count - 1) + gangs.code->frame_bytes + KC_CPU_MARGIN;
    return gangs;
}

static kc_cpu_gang *gang_at(const kc_cpu_gangs *gangs, uint32_t number) {
    return (kc_cpu_gang *)(void *)(gangs->first + gangs->code->gang_bytes * number);
}

void kc_cpu_place_gangs(kc_cpu_gangs *gangs, void *memory) {
    const uintptr_t start = (uintptr_t)memory;
    gangs->first = memory;
    char *frame =
        gangs->first + (kc_round_up(start + bytes_before_frames(gangs), gangs->code->frame_alignment) - start);
    for (uint32_t number = 0, x = 0, row = 0; number < gangs->count; number++) {
        *gang_at(gangs, number) = (kc_cpu_gang){.frame = frame + frame_stride(gangs->code) * number,
                                                .index = {x, row % gangs->rows_in_plane, row / gangs->rows_in_plane}};
        x += gangs->code->lanes;
        if (x >= gangs->row) {
            x = 0;
            row++;
        }
    }
}

bool kc_cpu_run_gangs(const kc_cpu_gangs *gangs, const kc_cpu_block *block, kc_cpu_gang_failure *failure) {
    for (uint32_t number = 0; gangs->code->stops && number < gangs->count; number++)
        gang_at(gangs, number)->resume = 0;
    return gangs->code->run(block, gang_at(gangs, 0), gang_at(gangs, gangs->count), failure) != KC_CPU_FAILED;
}
