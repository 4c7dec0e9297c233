#include "effects/glsl/tokens.h"

#include <ctype.h>
#include <search.h>

bool glsl_fail(GlslContext *context, const Token *token, const char *format, ...)
{
    if (context->has_failed)
        return false;
    context->has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(context->arena, format, arguments);
    va_end(arguments);
    if (token->word->kind == TOKEN_END)
        return place_fail(context->place, "at the end: %s", message);
    return place_fail(context->place, "line %d: %s", token->line, message);
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(((const Word *)a)->text, ((const Word *)b)->text);
}

Word *glsl_word(GlslContext *context, const char *text, TokenKind kind)
{
    Word wanted = {.text = text, .kind = kind};
    Word **found = tfind(&wanted, &context->words, compare_words);
    if (!found)
        found = allocated(
            tsearch(arena_copy(context->arena, &wanted, sizeof wanted), &context->words, compare_words));
    return *found;
}

static void keep_word(void *word)
{
    (void)word;
}

void glsl_forget_words(GlslContext *context)
{
    tdestroy(context->words, keep_word);
    context->words = NULL;
}

bool is_among(const char *text, const char *words)
{
    size_t length = strlen(text);
    for (const char *found = words; length && (found = strstr(found, text)); found += length)
        if ((found == words || found[-1] == ' ') && (found[length] == ' ' || !found[length]))
            return true;
    return false;
}

// The source with "\n" for every line end and with continued lines joined.
typedef struct {
    char *text;
    int *lines; // of each character, in the source as it was written
} Joined;

static size_t line_end_length(const char *text)
{
    return text[0] == '\r' && text[1] == '\n' ? 2 : text[0] == '\r' || text[0] == '\n';
}

static Joined join_lines(Arena *arena, const char *source)
{
    const char *byte_order_mark = "\xEF\xBB\xBF";
    if (strncmp(source, byte_order_mark, strlen(byte_order_mark)) == 0)
        source += strlen(byte_order_mark);
    size_t room = strlen(source) + 1, count = 0;
    Joined joined = {ARENA_NEW(arena, char, room), ARENA_NEW(arena, int, room)};
    for (int line = 1; *source;) {
        bool continues = source[0] == '\\' && line_end_length(source + 1);
        size_t line_end = line_end_length(source + continues);
        if (!continues) {
            joined.lines[count] = line;
            joined.text[count++] = line_end ? '\n' : *source;
        }
        line += line_end > 0;
        source += line_end ? line_end + continues : 1;
    }
    return joined;
}

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static size_t number_length(const char *text)
{
    bool is_hex = strncasecmp(text, "0x", 2) == 0;
    size_t length = 1;
    while (is_name_character(text[length]) || text[length] == '.' ||
           (!is_hex && tolower((unsigned char)text[length - 1]) == 'e' &&
            (text[length] == '+' || text[length] == '-')))
        length++;
    return length;
}

static TokenKind measure_token(const char *text, size_t *length)
{
    if (isdigit((unsigned char)text[text[0] == '.'])) {
        *length = number_length(text);
        return TOKEN_NUMBER;
    }
    for (*length = 0; is_name_character(text[*length]);)
        ++*length;
    if (*length)
        return TOKEN_NAME;
    *length = 1;
    if (!strchr("()[]{}.,;:?~!%^&*-+=|/<>", text[0])) {
        while (*length < 4 && (text[*length] & 0xc0) == 0x80) // the rest of a character in UTF-8
            ++*length;
        return TOKEN_STRAY;
    }
    bool is_doubled = text[1] == text[0] && strchr("+-&|^<>", text[0]);
    *length += is_doubled;
    *length += text[*length] == '=' && strchr(is_doubled ? "<>" : "!%^&*-+=|/<>", text[0]);
    return TOKEN_OPERATOR;
}

TokenList glsl_tokens(GlslContext *context, const char *source)
{
    Joined joined = join_lines(context->arena, source);
    TokenList tokens = {0};
    Token next = {.starts_line = true};
    for (const char *at = joined.text; *at;) {
        const char *comment_end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
        if (comment_end || isspace((unsigned char)*at) || strncmp(at, "//", 2) == 0) {
            next.follows_space = true;
            next.starts_line |= *at == '\n';
            at = comment_end ? comment_end + 2 : *at == '/' ? strchrnul(at, '\n') : at + 1;
            continue;
        }
        size_t length;
        TokenKind kind = measure_token(at, &length);
        next.word = glsl_word(context, arena_copy(context->arena, at, length), kind);
        next.line = joined.lines[at - joined.text];
        if (strncmp(at, "/*", 2) == 0) {
            glsl_fail(context, &next, "this comment never ends");
            break;
        }
        *LIST_PUSH(context->arena, &tokens) = next;
        next = (Token){0};
        at += length;
    }
    context->end = (Word){.text = "", .kind = TOKEN_END};
    *LIST_PUSH(context->arena, &tokens) = (Token){.word = &context->end, .starts_line = true};
    return tokens;
}
