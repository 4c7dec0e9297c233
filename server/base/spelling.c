#include "base/spelling.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 48 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

// Insertions, deletions, replacements and swaps of neighbours count one each.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (uint8_t)(i + j);
                continue;
            }
            int replaced = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            int best = MIN(replaced, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate)
{
    size_t word_length = strlen(suggestion->word), length = strlen(candidate);
    if (MAX(word_length, length) > LONGEST_WORD)
        return;
    size_t distance = edit_distance(suggestion->word, word_length, candidate, length);
    bool is_near = distance <= (MAX(word_length, length) + 1) / 3;
    bool is_part = MIN(word_length, length) >= 3 &&
                   (strcasestr(candidate, suggestion->word) || strcasestr(suggestion->word, candidate));
    if ((is_near || is_part) && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
