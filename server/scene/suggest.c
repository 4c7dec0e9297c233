#include "scene/suggest.h"

#include "base/buffer.h"
#include "base/spelling.h"

const char *nearest_name(const char *word, const char *const *names)
{
    Suggestion suggestion = {.word = word};
    for (; *names; names++)
        suggestion_consider(&suggestion, *names);
    return suggestion.best;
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
