// A sum may be one of its own terms, though the loop has a faster copy for when it is not.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %drivers_leak
// RUN: %kc -target=cpu,spirv,sm_30 %S/Inputs/overlapping.k
// RUN: %cc -I. -I%build/include %s overlapping.kc.c overlapping.cpu.o -L%build/lib -lkcrt -pthread -ldl -lm
// RUN: ./a.out cpu
// RUN: %if vulkan %{ ./a.out vulkan %}
// RUN: %if cuda-gpu %{ ./a.out cuda %}
#include "Inputs/expect.h"
#include "overlapping.kc.h"

enum { CELLS = 12, FIRST_TERM = 2, TERMS = 8 };

static kc_context *context;

static kc_buffer part(kc_buffer whole, uint64_t cell, uint64_t count) {
    return (kc_buffer){whole.handle, whole.offset + 4 * cell, 4 * count};
}

static void add_up(kc_buffer sums, int cell, kc_buffer terms) {
    int32_t wanted[CELLS], fixed[CELLS], got[CELLS];
    for (int i = 0; i < CELLS; i++)
        wanted[i] = fixed[i] = 1 << i;
    DO(kc_write(context, sums, fixed, sizeof fixed));
    DO(kc_write(context, terms, fixed, sizeof fixed));
    for (int k = 0; k < TERMS; k++)
        wanted[cell] += (sums.handle == terms.handle ? wanted : fixed)[FIRST_TERM + k];
    const kc_launch one = {.grid = {1, 1, 1}, .block = {1, 1, 1}};
    DO(overlapping_add_up(context, one, part(sums, cell, 1), part(terms, FIRST_TERM, TERMS), TERMS));
    DO(kc_read(context, sums, got, sizeof got));
    EXPECT(memcmp(got, wanted, sizeof got) == 0);
}

int main(int word_count, char **words) {
    const char *api = words[word_count - 1];
    DO(kc_open(strcmp(api, "cpu") == 0 ? KC_CPU : strcmp(api, "cuda") == 0 ? KC_CUDA : KC_VULKAN, &context));
    kc_buffer first, second;
    DO(kc_alloc(context, sizeof(int32_t[CELLS]), &first));
    DO(kc_alloc(context, sizeof(int32_t[CELLS]), &second));
    for (int cell = 0; cell < CELLS; cell++) {
        add_up(first, cell, first);
        add_up(first, cell, second);
    }
    kc_close(context);
    return 0;
}
