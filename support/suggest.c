#include "support/suggest.h"

#include <string.h>

#include "support/bits.h"

enum { LONGEST_WORD = 64, EDIT = 2, CHANGE_OF_CASE = 1 };

static int lower(char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; }

// The cheapest insertions, deletions, replacements and swaps of neighbours that turn one word into the other.
static size_t distance_between(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint16_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++)
        for (size_t j = 0; j <= b_length; j++) {
            uint64_t best = EDIT * larger(i, j);
            if (i && j) {
                const unsigned replacement = lower(a[i - 1]) == lower(b[j - 1]) ? CHANGE_OF_CASE : EDIT;
                best = smaller(cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : replacement),
                               smaller(cost[i - 1][j], cost[i][j - 1]) + EDIT);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + EDIT);
            cost[i][j] = (uint16_t)best;
        }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    const size_t length = strlen(suggestion->word), candidate_length = strlen(candidate);
    const size_t longest = larger(length, candidate_length);
    const size_t allowed = larger(longest / 3 * EDIT, CHANGE_OF_CASE);
    if (longest > LONGEST_WORD || (longest - smaller(length, candidate_length)) * EDIT > allowed)
        return;
    const size_t distance = distance_between(suggestion->word, length, candidate, candidate_length);
    if (distance && distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

const char *suggestion_text(Arena *arena, const Suggestion *suggestion) {
    return suggestion->best ? arena_format(arena, "; did you mean '%s'?", suggestion->best) : "";
}
