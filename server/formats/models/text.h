// Words and numbers from the text formats. Lines end in LF, CR LF or CR.
#pragma once

#include "formats/model_loader.h"

typedef struct {
    Loader *loader;
    const uint8_t *start, *at, *end;
    bool is_wavefront; // '#' starts a comment, and '\' continues a line
} Text;

Bytes text_as_utf8(Loader *loader, Bytes file); // any file but one in UTF-16 stays as it is
Text text_open(Loader *loader, Bytes file);

// The next word of this line. It is empty at the line's end.
Bytes text_word(Text *text);
Bytes text_word_of_any_line(Text *text); // empty at the file's end
Bytes text_rest(Text *text);             // of the line, without the space around it
bool text_next_line(Text *text);         // false at the file's end

double text_number(Text *text);                                // the next word of this line must be one
double text_as_number(const Text *text, Bytes word);           // the same for a word that is in hand
size_t text_numbers(Text *text, double *numbers, size_t most); // takes them until something else comes

// The error starts with the line's number.
_Noreturn void text_fail(const Text *text, const char *format, ...) PRINTF_LIKE(2);

Bytes word_of(const char *string);
bool word_is(Bytes word, const char *keyword); // in any letter case; the keyword is in lower case
bool words_equal(Bytes a, Bytes b);
bool word_to_number(Bytes word, double *number); // leaves the number alone if the word is none

// The arguments of "%.*s" for a word in a message.
#define WORD_SHOWN(word) (int)MIN((word).size, 40), (const char *)(word).data
