#include "scene/suggest.h"

#include <ctype.h>
#include <string.h>

#include "base/buffer.h"

enum { MAX_LETTERS = 40, SHARED_STEM = 5, SHORTEST_PART = 3 };

// Without case and separators, so that castShadow and cast-shadow equal cast_shadow.
typedef struct {
    char text[MAX_LETTERS + 1];
    size_t length;
} Letters;

static Letters letters_of(const char *word)
{
    Letters letters = {0};
    for (; *word && letters.length < MAX_LETTERS; word++)
        if (!strchr("_- ", *word))
            letters.text[letters.length++] = (char)tolower((unsigned char)*word);
    return letters;
}

// Insertions, deletions, changes and swaps of neighbours count one each.
static size_t edit_distance(const Letters *a, const Letters *b)
{
    size_t cost[MAX_LETTERS + 1][MAX_LETTERS + 1];
    for (size_t i = 0; i <= a->length; i++) {
        for (size_t j = 0; j <= b->length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t change = cost[i - 1][j - 1] + (a->text[i - 1] != b->text[j - 1]);
            cost[i][j] = MIN(change, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a->text[i - 1] == b->text[j - 2] && a->text[i - 2] == b->text[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a->length][b->length];
}

// Abbreviations and other libraries' words: pos, metalness, baseColor.
static bool are_related(const Letters *a, const Letters *b)
{
    return MIN(a->length, b->length) >= SHORTEST_PART &&
           (strstr(a->text, b->text) || strstr(b->text, a->text) ||
            strncmp(a->text, b->text, SHARED_STEM) == 0);
}

const char *nearest_name(const char *word, const char *const *names)
{
    Letters typed = letters_of(word);
    const char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (; *names; names++) {
        Letters known = letters_of(*names);
        size_t distance = edit_distance(&typed, &known);
        bool is_slip = distance <= (MAX(typed.length, known.length) + 1) / 3;
        size_t rank = is_slip ? distance : distance + MAX_LETTERS;
        if (rank < least && (is_slip || are_related(&typed, &known))) {
            nearest = *names;
            least = rank;
        }
    }
    return nearest;
}

const char *list_names(Arena *arena, const char *const *names, unsigned chosen)
{
    Buffer text = {0};
    const char *last = "";
    for (size_t i = 0; names[i]; i++) {
        if (i < 32 && !(chosen >> i & 1))
            continue;
        if (*last)
            buffer_printf(&text, "%s\"%s\"", text.size ? ", " : "", last);
        last = names[i];
    }
    const char *list = arena_printf(arena, "%s%s\"%s\"", buffer_text(&text), text.size ? " or " : "", last);
    buffer_free(&text);
    return list;
}

const char *suggest(Arena *arena, const char *word, const char *const *names)
{
    const char *nearest = nearest_name(word, names);
    return nearest ? arena_printf(arena, "did you mean \"%s\"?", nearest)
                   : arena_printf(arena, "expected %s", list_names(arena, names, ALL_NAMES));
}
