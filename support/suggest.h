// "Did you mean": finds the candidate that a misspelled word is nearest to.
#ifndef KC_SUPPORT_SUGGEST_H
#define KC_SUPPORT_SUGGEST_H

#include "support/arena.h"

// Start one as `Suggestion suggestion = {.word = word}`, then offer each candidate.
typedef struct {
    const char *word;
    const char *best; // NULL while nothing is near enough; of equally near candidates, the first
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

// "; did you mean 'best'?" to end a message with, or "".
const char *suggestion_text(Arena *arena, const Suggestion *suggestion);

#endif
