// What the files of the CUDA device share: cuda.c opens it and launches kernels, cuda_memory.c holds its buffers, and
// cuda_capture.c follows the graphs that the caller captures on its stream.
#ifndef KC_RUNTIME_CUDA_DEVICE_H
#define KC_RUNTIME_CUDA_DEVICE_H

#include "cuda_driver.h"
#include "device.h"

enum { KC_CUDA_MOST_PUT_OFF = 64 };

typedef struct kc_cuda_capture kc_cuda_capture;
typedef struct kc_cuda_mailbox kc_cuda_mailbox;

typedef struct {
    kc_cuda_driver driver;
    int device;
    kc_cuda_context context;
    kc_cuda_stream stream;
    kc_cuda_stream side_stream; // for work that must not be captured; NULL until there is some
    bool owns_context, owns_stream;
    bool has_unified_addresses;
    int usual_shared; // what a block may have without asking for more
    kc_cuda_event events[2];

    bool is_relaxed;     // the call in hand has changed the thread's capture mode,
    unsigned saved_mode; // from this

    kc_cuda_capture *capture; // the latest one, while its graph lasts
    kc_cuda_mailbox *mailbox;
    kc_recording *lasting; // serves the graphs whose end the driver cannot tell of

    kc_cuda_address put_off[KC_CUDA_MOST_PUT_OFF]; // memory that was released during a capture
    uint32_t put_off_count;
    uint64_t put_off_bytes;
} kc_cuda;

// cuda.c

kc_status kc_cuda_check(kc_context *context, kc_cuda_result result, const char *doing);

// Driver calls stand between one of the first two and kc_cuda_leave, which gives `status` back. They do not nest.
// The first is for queueing work on the stream. The second is for everything else, such as allocating, which would
// otherwise spoil a capture that is under way, even one on another stream or thread.
kc_status kc_cuda_enter(kc_context *context);
kc_status kc_cuda_enter_relaxed(kc_context *context);
kc_status kc_cuda_leave(kc_context *context, kc_status status);

// cuda_memory.c

kc_status kc_cuda_allocate(kc_context *context, kc_memory *memory);
void kc_cuda_release(kc_context *context, kc_memory memory);
void kc_cuda_free_put_off(kc_cuda *cuda); // after entering
bool kc_cuda_is_vacant(kc_context *context, uint64_t handle);
bool kc_cuda_bytes_from(kc_context *context, uint64_t address, uint64_t *bytes);
kc_status kc_cuda_write(kc_context *context, kc_buffer buffer, const void *data);
kc_status kc_cuda_write_fresh(kc_context *context, kc_buffer buffer, const void *data);
kc_status kc_cuda_read(kc_context *context, kc_buffer buffer, void *data);
kc_status kc_cuda_zero(kc_context *context, kc_buffer buffer);
kc_status kc_cuda_zero_fresh(kc_context *context, kc_buffer buffer);
kc_status kc_cuda_zero_scratch(kc_context *context, kc_buffer buffer);
kc_status kc_cuda_wait(kc_context *context);

// cuda_capture.c

// After entering: whether the stream is part of a capture, so that waiting for it would spoil the capture.
bool kc_cuda_is_captured(const kc_cuda *cuda);

// As kc_cuda_enter_relaxed, but it refuses if that is so.
kc_status kc_cuda_enter_to_wait(kc_context *context);

kc_status kc_cuda_find_recording(kc_context *context, kc_recording **recording);
void kc_cuda_collect_recordings(kc_context *context);
void kc_cuda_leave_graphs(kc_cuda *cuda); // when the context closes

#endif
