#include "effects/glsl_text.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

static bool is_name_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

bool glsl_is_identifier(const char *text)
{
    size_t length = 0;
    while (is_name_character(text[length]))
        length++;
    return length > 0 && !text[length] && !isdigit((unsigned char)text[0]);
}

bool glsl_mentions(const char *source, const char *identifier)
{
    size_t length = strlen(identifier);
    for (const char *found = source; (found = strstr(found, identifier)); found += length)
        if ((found == source || !is_name_character(found[-1])) && !is_name_character(found[length]))
            return true;
    return false;
}

static void blank(char *from, const char *to)
{
    for (; from < to; from++)
        *from = *from == '\n' ? '\n' : ' ';
}

static void unify_line_ends(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++)
        if (from[0] != '\r' || from[1] != '\n')
            *to++ = *from == '\r' ? '\n' : *from;
    *to = 0;
}

// The line ends in a block comment stay, so it is kept as a comment: in a #define, they do not end the line.
static void blank_comments(char *text)
{
    for (char *slash = text; (slash = strchr(slash, '/'));) {
        char *end = slash + 1;
        if (slash[1] == '/') {
            end = strchrnul(slash, '\n');
            blank(slash, end);
        } else if (slash[1] == '*' && (end = strstr(slash + 2, "*/"))) {
            blank(slash + 2, end);
            end += 2;
        }
        if (!end)
            return; // the compiler reports the open comment
        slash = end;
    }
}

static void blank_version(char *text)
{
    for (char *line = text; *line;) {
        char *start = line + strspn(line, " \t"), *end = strchrnul(line, '\n');
        if (*start == '#' && strncmp(start + 1 + strspn(start + 1, " \t"), "version", strlen("version")) == 0)
            blank(start, end);
        line = *end ? end + 1 : end;
    }
}

char *glsl_embeddable(Arena *arena, const char *source)
{
    const char *mark = "\xEF\xBB\xBF";
    source += strncmp(source, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    char *text = arena_copy(arena, source, strlen(source));
    unify_line_ends(text);
    blank_comments(text);
    blank_version(text);
    return text;
}

// "1:12(5): error: text", "1(12) : error C0000: text" and "ERROR: 1:12: text".
static const char PLACED_MESSAGE[] =
    "^(ERROR: )?[0-9]+[:(]([0-9]{1,9})(\\([0-9]+)?\\)? ?: ((preprocessor )?error( C[0-9]+)?: )?(.*)$";

static bool is_warning(const char *message)
{
    const char *warning = strcasestr(message, "warning"), *error = strcasestr(message, "error");
    return warning && (!error || warning < error);
}

GlslErrorList glsl_errors(Arena *arena, const char *log)
{
    enum { LINE = 2, TEXT = 7, GROUPS };
    regex_t pattern;
    if (regcomp(&pattern, PLACED_MESSAGE, REG_EXTENDED) != 0)
        allocated(NULL);
    GlslErrorList errors = {0};
    char *rest = arena_copy(arena, log, strlen(log));
    for (const char *message; (message = strsep(&rest, "\n"));) {
        regmatch_t groups[GROUPS];
        if (!is_warning(message) && regexec(&pattern, message, GROUPS, groups, 0) == 0)
            *LIST_PUSH(arena, &errors) = (GlslError){(int)strtol(message + groups[LINE].rm_so, NULL, 10),
                                                     message + groups[TEXT].rm_so};
    }
    regfree(&pattern);
    if (errors.count == 0)
        *LIST_PUSH(arena, &errors) =
            (GlslError){.text = arena_printf(arena, "%.*s", (int)strcspn(log, "\n"), log)};
    return errors;
}
