// The phased form: puts accesses to global memory in a fixed order while blocks run side by side.
//
//     a(); x = atomic p, y; b(x)        round 1: a(); post (p, y); save what b needs; stop
//                                       settler: serve all requests for each address, lowest thread first
//                                       round 2: restore; b(the reply)
//
// Each round and each step of the settler is a dispatch, so no block ever waits for another. Only the settler writes
// the ordered memory, so a load there needs no request: it sees what the round began with.
//
// A thread stops on its own if it shares nothing with its block. Otherwise the block is put in lock step and stops as
// one. runtime/kc_stub.h describes the launch.
#ifndef KC_PASSES_PHASES_PHASES_H
#define KC_PASSES_PHASES_PHASES_H

#include "passes/analysis/origins.h"
#include "passes/passes.h"

typedef struct Phases Phases;

// Chooses how each access is served, and changes nothing. With `keeps_thread_order`, the only access is served as if
// threads ran in ascending index. NULL if the kernel cannot be cut; `*obstacle` then says why.
Phases *plan_phases(Pass *pass, const IrValueList *ordered, bool keeps_thread_order, const char **obstacle);

// Besides the ordered accesses, those to memory that a loop waits for take part.
bool is_phased(Phases *phases, const IrValue *access);

// Whether an instruction is a barrier or a warp operation, or may touch shared memory.
bool involves_block(Origins *origins, const IrValue *value);

bool stops_by_block(const Phases *phases);
bool waits_in_phases(const Phases *phases); // whether the kernel has a loop that may wait for another thread

// Whether ordered buffers that overlap would not be served in a fixed order.
bool needs_buffers_apart(const Phases *phases);

// For -explain.
const char *describe_service(Phases *phases, const IrValue *access);

// Adds the parameters and makes the settler. It must come before other passes change the kernel's code.
void begin_phases(Phases *phases);

// Replaces an access. If blocks stop as one, all threads must come to it, and `active` says which really make it.
void cut_at(Phases *phases, IrValue *access, IrValue *active);

// Makes the kernel stop and resume. It must come after all other forms are complete.
void end_phases(Phases *phases);

#endif
