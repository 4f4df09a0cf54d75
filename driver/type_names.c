#include "driver/type_names.h"

#include <inttypes.h>

// As C does, this wraps the `declarator` from the inside out.
static const char *declare(Arena *arena, const HostType *type, bool is_const, const char *declarator) {
    const char *base = "void";
    switch (type->kind) {
    case HOST_POINTER:
        return declare(arena, type->element, type->points_at_const,
                       arena_format(arena, "*%s%s", is_const ? "const " : "", declarator));
    case HOST_ARRAY:
        return declare(
            arena, type->element, is_const,
            arena_format(arena, *declarator == '*' ? "(%s)[%" PRIu64 "]" : "%s[%" PRIu64 "]", declarator, type->count));
    case HOST_VOID: break;
    case HOST_BOOL: base = "bool"; break;
    case HOST_SIGNED: base = arena_format(arena, "int%" PRIu64 "_t", 8 * type->size); break;
    case HOST_UNSIGNED: base = arena_format(arena, "uint%" PRIu64 "_t", 8 * type->size); break;
    case HOST_FLOAT: base = type->size == 4 ? "float" : "double"; break;
    case HOST_STRUCT: base = type->name ? type->name : "struct"; break;
    case HOST_UNION: base = type->name ? type->name : "union"; break;
    }
    return arena_format(arena, "%s%s%s%s", is_const ? "const " : "", base, *declarator && *declarator != '[' ? " " : "",
                        declarator);
}

const char *host_type_name(Arena *arena, const HostType *type) { return declare(arena, type, false, ""); }
