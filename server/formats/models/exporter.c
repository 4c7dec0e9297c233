#include "formats/models/exporter.h"

#include <string.h>

#include "formats/models/text.h"

enum { HEAD_SIZE = 4096 };

static const uint8_t *find(Bytes text, const char *part)
{
    return text.size ? memmem(text.data, text.size, part, strlen(part)) : NULL;
}

Exporter exporter_of_signature(Bytes signature)
{
    return find(signature, "Blender") ? EXPORTER_BLENDER
           : find(signature, "Maya")  ? EXPORTER_MAYA
                                      : EXPORTER_OTHER;
}

// Each program that has worked on the file may sign.
Exporter exporter_of_collada(Bytes file)
{
    const uint8_t *at = file.data, *end = at + MIN(file.size, HEAD_SIZE);
    Exporter exporter = EXPORTER_OTHER;
    while (exporter == EXPORTER_OTHER && (at = find((Bytes){at, (size_t)(end - at)}, "<authoring_tool>"))) {
        const uint8_t *start = at;
        at = find((Bytes){start, (size_t)(end - start)}, "</");
        at = at ? at : end;
        exporter = exporter_of_signature((Bytes){start, (size_t)(at - start)});
    }
    return exporter;
}

// The name must be a word of a comment, which may also name files.
Exporter exporter_of_mtl(Loader *loader, Bytes file)
{
    Text text = text_open(loader, (Bytes){file.data, MIN(file.size, HEAD_SIZE)});
    do {
        Bytes word = text_word(&text);
        if (!word.size || word.data[0] != '#')
            continue;
        word = word.size > 1 ? (Bytes){word.data + 1, word.size - 1} : text_word(&text);
        for (; word.size; word = text_word(&text))
            if (words_equal(word, word_of("Blender")) || words_equal(word, word_of("Blender3D")))
                return EXPORTER_BLENDER;
    } while (text_next_line(&text));
    return EXPORTER_OTHER;
}

bool exporter_writes_linear_colors(Exporter exporter)
{
    return exporter == EXPORTER_BLENDER || exporter == EXPORTER_MAYA;
}
