// Proves that an expression is a funnel shift or a byte permute of values inside it, by tracing its bits.
#ifndef KC_PASSES_ROTATES_FUNNEL_MATCH_H
#define KC_PASSES_ROTATES_FUNNEL_MATCH_H

#include "ir/builder.h"

// These build what replaces `root` in its low `demanded` bits, or give NULL. `root` need stand in no block.
IrValue *match_funnel(IrBuilder *b, IrValue *root, unsigned demanded, bool rotates_only);
IrValue *match_permute(IrBuilder *b, IrValue *root);

#endif
