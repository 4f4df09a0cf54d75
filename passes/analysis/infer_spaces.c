// Notes on each pointer which memory it points into.
#include "passes/analysis/origins.h"
#include "passes/passes.h"

static void set_space(Origins *origins, IrValue *value) {
    if (value->type == IR_POINTER && value->op != IR_CONSTANT)
        value->space = space_of_origins(origins, origins_of(origins, value));
}

bool infer_spaces(Pass *pass) {
    Origins origins = find_origins(pass->scratch, pass->kernel);
    IR_WALK (value, &pass->kernel->body) {
        set_space(&origins, value);
        for (uint32_t i = 0; i < value->operand_count; i++)
            set_space(&origins, value->operands[i]);
        if (!ir_is_construct(value))
            continue;
        VECTOR_FOR_EACH (carried, &value->construct->carried)
            set_space(&origins, *carried);
        VECTOR_FOR_EACH (result, &value->construct->results)
            set_space(&origins, *result);
    }
    return false;
}
