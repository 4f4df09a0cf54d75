#include "ir/layout.h"

#include <string.h>

#include "support/bits.h"

enum { WIDEST_ACCESS = 16 };

static void place(Arena *arena, IrLayout *layout, const IrObject *object, uint64_t offset) {
    uint64_t *slot = ARENA_NEW(arena, uint64_t);
    *slot = offset;
    table_set_pointer(&layout->offsets, object, slot);
}

IrLayout ir_layout(Arena *arena, const IrFunction *kernel, IrSpace space) {
    IrLayout layout = {.alignment = WIDEST_ACCESS, .offsets = {.arena = arena}};
    const IrObjectList used = ir_used_objects(arena, kernel);
    VECTOR_FOR_EACH (item, &used) {
        IrObject *object = *item;
        if (object->space != space)
            continue;
        layout.alignment = larger(layout.alignment, object->alignment);
        if (object->is_dynamic) {
            layout.dynamic = object;
            continue;
        }
        const uint64_t offset = align_up(layout.bytes, object->alignment);
        place(arena, &layout, object, offset);
        VECTOR_PUSH(arena, &layout.objects, object);
        layout.bytes = offset + object->size;
    }
    layout.bytes = align_up(layout.bytes, larger(WIDEST_ACCESS, layout.dynamic ? layout.dynamic->alignment : 0));
    if (layout.dynamic)
        place(arena, &layout, layout.dynamic, layout.bytes);
    return layout;
}

uint64_t ir_layout_offset(const IrLayout *layout, const IrObject *object) {
    return *(const uint64_t *)table_find_pointer(&layout->offsets, object);
}

bool is_reserved_symbol(const char *name) {
    static const char *const reserved[] = {"_",          "A7",      "WARP_SZ",     "function_name",
                                           "inlined_at", "vprintf", "__assertfail"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++)
        if (strcmp(name, reserved[i]) == 0)
            return true;
    return false;
}

// PTX names the parameters of a kernel `k` as `k_param_0`.
const char *ir_object_symbol(Arena *arena, const IrObject *object) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    const char *name = object->name ? object->name : "";
    if (*name && !is_reserved_symbol(name) && !strstr(name, "_param_") && !name[strspn(name, allowed)])
        return name;
    char *symbol = arena_format(arena, "kc_%s_%u", name, object->id);
    for (char *place = symbol; *(place += strspn(place, allowed));)
        *place = '_';
    return symbol;
}
