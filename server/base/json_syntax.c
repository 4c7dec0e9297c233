#include "base/json_syntax.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <unistr.h>

enum { END = -1, MAX_NUMBER_LENGTH = 63 }; // cJSON cuts longer numbers

typedef struct {
    Bytes text;
    size_t at, max_depth;
    JsonSyntax result;
} Scanner;

static int peek(const Scanner *scanner)
{
    return scanner->at < scanner->text.size ? scanner->text.data[scanner->at] : END;
}

static bool is_next(const Scanner *scanner, const char *word)
{
    size_t size = strlen(word);
    return scanner->text.size - scanner->at >= size &&
           memcmp(scanner->text.data + scanner->at, word, size) == 0;
}

static bool take(Scanner *scanner, int character)
{
    bool found = peek(scanner) == character;
    scanner->at += found;
    return found;
}

static bool take_word(Scanner *scanner, const char *word)
{
    bool found = is_next(scanner, word);
    scanner->at += found ? strlen(word) : 0;
    return found;
}

static bool take_digits(Scanner *scanner)
{
    size_t start = scanner->at;
    while (isdigit(peek(scanner)))
        scanner->at++;
    return scanner->at > start;
}

static void skip_space(Scanner *scanner)
{
    for (int next; (next = peek(scanner)) == ' ' || next == '\n' || next == '\r' || next == '\t';)
        scanner->at++;
}

static bool fail_at(Scanner *scanner, size_t offset, const char *cause)
{
    scanner->result.cause = cause;
    scanner->result.offset = offset;
    return false;
}

// Prefers the usual slips, by name, to the bare `expectation`.
static bool unexpected(Scanner *scanner, const char *expectation)
{
    static const char comment[] = "JSON has no comments; use a \"comment\" key";
    static const char literal[] = "JSON writes true, false and null in lower case";
    static const char not_finite[] = "JSON has no NaN or Infinity";
    static const struct {
        const char *start, *cause;
    } slips[] = {
        {"//", comment},
        {"/*", comment},
        {"#", comment},
        {"```", "a Markdown code fence is not part of JSON; remove it"},
        {"'", "JSON strings take double quotes, not single quotes"},
        {"\u201c", "JSON strings take straight double quotes, not curly quotes"},
        {"\u201d", "JSON strings take straight double quotes, not curly quotes"},
        {"\u00a0", "a no-break space stands where only an ordinary space may"},
        {"NaN", not_finite},
        {"Infinity", not_finite},
        {"True", literal},
        {"False", literal},
        {"None", literal},
    };
    if (peek(scanner) == END)
        return fail_at(scanner, scanner->at,
                       "unexpected end of the text; is it cut short, or a bracket open?");
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        if (is_next(scanner, slips[i].start))
            return fail_at(scanner, scanner->at, slips[i].cause);
    return fail_at(scanner, scanner->at, expectation);
}

static bool scan_number(Scanner *scanner)
{
    size_t start = scanner->at;
    take(scanner, '-');
    if (take(scanner, '0')) {
        if (isdigit(peek(scanner)))
            return fail_at(scanner, start, "a number cannot have a leading zero");
    } else if (!take_digits(scanner)) {
        return unexpected(scanner, "a number must start with a digit, as in 0.5 or -0.5");
    }
    if (take(scanner, '.') && !take_digits(scanner))
        return unexpected(scanner, "expected a digit after the decimal point");
    if (take(scanner, 'e') || take(scanner, 'E')) {
        if (!take(scanner, '+'))
            take(scanner, '-');
        if (!take_digits(scanner))
            return unexpected(scanner, "expected a digit in the exponent");
    }
    return scanner->at - start <= MAX_NUMBER_LENGTH ||
           fail_at(scanner, start, "a number may have 63 characters at most");
}

// The code unit of a \uXXXX escape, or -1.
static long take_code_unit(Scanner *scanner)
{
    char digits[5] = {0};
    if (!take_word(scanner, "\\u"))
        return -1;
    for (int i = 0; i < 4; i++) {
        if (!isxdigit(peek(scanner)))
            return -1;
        digits[i] = (char)scanner->text.data[scanner->at++];
    }
    return strtol(digits, NULL, 16);
}

static bool scan_escape(Scanner *scanner)
{
    size_t start = scanner->at;
    if (!is_next(scanner, "\\u")) {
        scanner->at++;
        if (peek(scanner) <= 0 || !strchr("\"\\/bfnrt", peek(scanner)))
            return fail_at(scanner, start, "unknown escape in a string; write a backslash as \\\\");
        scanner->at++;
        return true;
    }
    long unit = take_code_unit(scanner);
    if (unit < 0)
        return fail_at(scanner, start, "\\u takes four hex digits; write a backslash as \\\\");
    if (unit == 0)
        return fail_at(scanner, start, "a string cannot hold \\u0000");
    bool is_high = unit >> 10 == 0xd800 >> 10, is_low = unit >> 10 == 0xdc00 >> 10;
    if (is_low || (is_high && take_code_unit(scanner) >> 10 != 0xdc00 >> 10))
        return fail_at(scanner, start, "a \\u escape is half of a surrogate pair");
    return true;
}

static bool scan_string(Scanner *scanner)
{
    size_t start = scanner->at++;
    while (!take(scanner, '"')) {
        int next = peek(scanner);
        if (next == END)
            return fail_at(scanner, start, "unexpected end of the text: this string has no closing quote");
        if (next == '\n' || next == '\r')
            return fail_at(scanner, scanner->at, "a line break in a string; close the quote, or write \\n");
        if (next < ' ')
            return fail_at(scanner, scanner->at, "a control character in a string; escape it, as in \\t");
        if (next != '\\')
            scanner->at++;
        else if (!scan_escape(scanner))
            return false;
    }
    return true;
}

static bool scan_key(Scanner *scanner)
{
    if (peek(scanner) != '"')
        return unexpected(scanner, "expected a key in double quotes");
    if (!scan_string(scanner))
        return false;
    skip_space(scanner);
    return take(scanner, ':') || unexpected(scanner, "expected a colon after the key");
}

static bool scan_value(Scanner *scanner, size_t depth);

static bool scan_container(Scanner *scanner, int closer, size_t depth)
{
    scanner->result.depth = MAX(scanner->result.depth, depth);
    if (depth > scanner->max_depth)
        return false;
    scanner->at++;
    skip_space(scanner);
    if (take(scanner, closer))
        return true;
    for (;;) {
        if ((closer == '}' && !scan_key(scanner)) || !scan_value(scanner, depth))
            return false;
        skip_space(scanner);
        if (take(scanner, closer))
            return true;
        size_t comma = scanner->at;
        if (!take(scanner, ','))
            return unexpected(scanner, closer == '}' ? "expected a comma or }" : "expected a comma or ]");
        skip_space(scanner);
        if (peek(scanner) == closer)
            return fail_at(scanner, comma, "JSON allows no trailing comma");
    }
}

static bool scan_value(Scanner *scanner, size_t depth)
{
    skip_space(scanner);
    int next = peek(scanner);
    if (next == '{' || next == '[')
        return scan_container(scanner, next == '{' ? '}' : ']', depth + 1);
    if (next == '"')
        return scan_string(scanner);
    if (isdigit(next) || next == '-' || next == '+' || next == '.')
        return scan_number(scanner);
    return take_word(scanner, "true") || take_word(scanner, "false") || take_word(scanner, "null") ||
           unexpected(scanner, "expected a value; text needs double quotes");
}

static bool scan_encoding(Scanner *scanner)
{
    Bytes text = scanner->text;
    // JSON starts with ASCII, so in a wide encoding one of its first two bytes is zero.
    bool is_wide = text.size >= 2 && (text.data[0] == 0) != (text.data[1] == 0);
    if (is_wide || is_next(scanner, "\xff\xfe") || is_next(scanner, "\xfe\xff"))
        return fail_at(scanner, 0, "the text is UTF-16 or UTF-32; save it as UTF-8");
    const uint8_t *bad = text.size ? u8_check(text.data, text.size) : NULL;
    return !bad || fail_at(scanner, (size_t)(bad - text.data), "the text is not UTF-8; save it as UTF-8");
}

JsonSyntax json_check_syntax(Bytes text, size_t max_depth)
{
    Scanner scanner = {.text = text, .max_depth = max_depth};
    if (!scan_encoding(&scanner))
        return scanner.result;
    skip_space(&scanner);
    if (peek(&scanner) == END) {
        fail_at(&scanner, 0, "the text is empty");
    } else if (scan_value(&scanner, 0)) {
        skip_space(&scanner);
        if (peek(&scanner) != END)
            unexpected(&scanner, "trailing text after the end of the document");
    }
    return scanner.result;
}
