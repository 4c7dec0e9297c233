#include "formats/models/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <uniconv.h>

#include "formats/file_type.h"

Bytes text_as_utf8(Loader *loader, Bytes file)
{
    if (!file_is_utf16(file))
        return file;
    size_t size = file.size / 2 * 3; // the most that it can take
    uint8_t *utf8 = LOADER_SCRATCH(loader, uint8_t, size);
    if (!u8_conv_from_encoding("UTF-16", iconveh_error, (const char *)file.data, file.size, NULL, utf8,
                               &size))
        loader_fail(loader, "the text starts as UTF-16, but is damaged");
    return (Bytes){utf8, size};
}

Text text_open(Loader *loader, Bytes file)
{
    size_t mark = file.size >= 3 && memcmp(file.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (Text){loader, file.data, file.data + mark, file.data + file.size, false};
}

static bool is_break(uint8_t byte)
{
    return byte == '\n' || byte == '\r';
}

static void skip_break(Text *text)
{
    if (text->at < text->end && *text->at++ == '\r' && text->at < text->end && *text->at == '\n')
        text->at++;
}

static bool is_continued(const Text *text)
{
    if (*text->at != '\\' || !text->is_wavefront)
        return false;
    const uint8_t *next = text->at + 1;
    while (next < text->end && *next == ' ')
        next++;
    return next == text->end || is_break(*next);
}

static void skip_to_break(Text *text)
{
    while (text->at < text->end && !is_break(*text->at))
        text->at++;
}

static void skip_space(Text *text)
{
    while (text->at < text->end && !is_break(*text->at)) {
        if (*text->at <= ' ') {
            text->at++;
        } else if (is_continued(text)) {
            skip_to_break(text);
            skip_break(text);
        } else {
            return;
        }
    }
}

Bytes text_word(Text *text)
{
    skip_space(text);
    if (text->is_wavefront && text->at < text->end && *text->at == '#')
        skip_to_break(text);
    const uint8_t *first = text->at;
    while (text->at<text->end && * text->at> ' ' && !is_continued(text))
        text->at++;
    return (Bytes){first, (size_t)(text->at - first)};
}

Bytes text_word_of_any_line(Text *text)
{
    Bytes word = text_word(text);
    while (!word.size && text_next_line(text))
        word = text_word(text);
    return word;
}

Bytes text_rest(Text *text)
{
    skip_space(text);
    const uint8_t *first = text->at;
    skip_to_break(text);
    Bytes rest = {first, (size_t)(text->at - first)};
    while (rest.size && rest.data[rest.size - 1] <= ' ')
        rest.size--;
    return rest;
}

bool text_next_line(Text *text)
{
    skip_to_break(text);
    skip_break(text);
    return text->at < text->end;
}

void text_fail(const Text *text, const char *format, ...)
{
    size_t line = 1;
    for (Text counter = {.at = text->start, .end = text->at};; line++) {
        skip_to_break(&counter);
        if (counter.at == counter.end)
            break;
        skip_break(&counter);
    }
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&text->loader->scratch, format, arguments);
    va_end(arguments);
    loader_fail(text->loader, "line %zu: %s", line, message);
}

Bytes word_of(const char *string)
{
    return (Bytes){(const uint8_t *)string, strlen(string)};
}

bool word_is(Bytes word, const char *keyword)
{
    for (size_t i = 0; i < word.size; i++)
        if (!keyword[i] || (word.data[i] >= 'A' && word.data[i] <= 'Z' ? word.data[i] + 'a' - 'A'
                                                                       : word.data[i]) != keyword[i])
            return false;
    return !keyword[word.size];
}

bool words_equal(Bytes a, Bytes b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

// The usual numbers, several times as fast as strtod(). An exporter in a German locale writes a decimal
// comma.
static bool plain_number(const uint8_t *at, const uint8_t *end, double *number)
{
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                  1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    double sign = *at == '-' ? -1 : 1, digits = 0;
    at += *at == '-' || *at == '+';
    const uint8_t *first = at;
    ptrdiff_t power = 0;
    for (; at < end && isdigit(*at); at++)
        digits = digits * 10 + (*at - '0');
    bool has_point = at < end && (*at == '.' || (*at == ',' && at + 1 < end));
    for (at += has_point; at < end && isdigit(*at); at++, power--)
        digits = digits * 10 + (*at - '0');
    if (at - first == has_point)
        return false;
    if (at + 1 < end && (*at == 'e' || *at == 'E')) {
        int direction = *++at == '-' ? -1 : 1, exponent = 0;
        for (at += at + 1 < end && (*at == '-' || *at == '+'); at < end && isdigit(*at) && exponent < 1000;
             at++)
            exponent = exponent * 10 + (*at - '0');
        power += direction * exponent;
    }
    double scale = (size_t)labs(power) < COUNT_OF(tens) ? tens[labs(power)] : pow(10, (double)labs(power));
    if (at == end)
        *number = sign * (power < 0 ? digits / scale : digits * scale);
    return at == end;
}

bool word_to_number(Bytes word, double *number)
{
    if (!word.size || plain_number(word.data, word.data + word.size, number))
        return word.size;
    char copy[32] = {0}, *end = copy;
    double value = word.size < sizeof copy ? strtod(memcpy(copy, word.data, word.size), &end) : 0;
    if (end == copy || (*end && *end != '#'))
        return false;
    // Windows spells NaN and infinity as 1.#QNAN, -1.#IND and 1.#INF.
    *number = *end == '#' ? NAN : value;
    return true;
}

double text_as_number(const Text *text, Bytes word)
{
    double number;
    if (word_to_number(word, &number))
        return number;
    if (word.size)
        text_fail(text, "\"%.*s\" is not a number", WORD_SHOWN(word));
    text_fail(text, text->at == text->end ? "the file is cut short" : "a number is missing");
}

double text_number(Text *text)
{
    return text_as_number(text, text_word(text));
}

size_t text_numbers(Text *text, double *numbers, size_t most)
{
    size_t count = 0;
    double number;
    for (Text ahead = *text; count < most && word_to_number(text_word(&ahead), &number); *text = ahead)
        numbers[count++] = number;
    return count;
}
