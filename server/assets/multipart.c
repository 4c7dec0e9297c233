#include "assets/multipart.h"

#include <string.h>
#include <strings.h>

#include "base/limit.h"
#include "formats/uri.h"

enum { LONGEST_HEADERS = 16 * 1024 };

typedef struct {
    const uint8_t *start, *at, *end;
    const char *delimiter; // two dashes and the boundary
    bool uses_crlf;        // as its first delimiter's line does; hand-made bodies often do not
    Arena *arena;
    Problem *problem;
} Reader;

static bool starts_with(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0;
}

bool multipart_applies(const char *content_type, Bytes body)
{
    return starts_with(content_type, "multipart/form-data") && !(body.size && body.data[0] == '{');
}

// Reads a token or a quoted string. Old clients escape quotes with backslashes, and browsers as %22.
static const char *read_value(const char **text, Arena *arena)
{
    const char *at = *text + strspn(*text, " \t");
    if (*at != '"') {
        *text = at + strcspn(at, ";");
        return arena_copy(arena, at, strcspn(at, "; \t"));
    }
    char *value = arena_alloc(arena, strlen(at), 1), *out = value;
    for (at++; *at && *at != '"'; at++) {
        if (at[0] == '\\' && (at[1] == '"' || at[1] == '\\')) {
            *out++ = *++at;
        } else if (starts_with(at, "%22")) {
            *out++ = '"';
            at += 2;
        } else {
            *out++ = *at;
        }
    }
    *text = at;
    return value;
}

// The value of `; name=value` in a header, or NULL.
static const char *parameter(const char *header, const char *name, Arena *scratch)
{
    const char *value = NULL;
    for (const char *at = header; !value && (at = strchr(at, ';'));) {
        at += 1 + strspn(at + 1, " \t");
        bool is_wanted = strcspn(at, "=; \t") == strlen(name) && starts_with(at, name);
        at += strcspn(at, "=;");
        if (*at != '=')
            continue;
        at++;
        Arena skipped = {0};
        const char *found = read_value(&at, is_wanted ? scratch : &skipped);
        value = is_wanted ? found : NULL;
        arena_free(&skipped);
    }
    return value;
}

static void read_disposition(const char *header, RequestPart *part, Arena *arena)
{
    Arena scratch = {0};
    const char *field_name = parameter(header, "name", &scratch);
    const char *file_name = parameter(header, "filename", &scratch);
    const char *extended = parameter(header, "filename*", &scratch); // charset'language'percent-encoded
    if (extended && strrchr(extended, '\''))
        file_name = (const char *)uri_unescape(strrchr(extended, '\'') + 1, &scratch).data;
    part->field_name = arena_printf(arena, "%s", field_name ? field_name : "");
    part->file_name = arena_printf(arena, "%s", file_name ? file_name : "");
    arena_free(&scratch);
}

static bool malformed(const Reader *reader, const char *cause)
{
    return problem_fail(reader->problem, STATUS_BAD_REQUEST, "multipart body, at byte %td: %s",
                        reader->at - reader->start, cause);
}

static bool read_headers(Reader *reader, RequestPart *part)
{
    const uint8_t *last = reader->at + MIN(reader->end - reader->at, LONGEST_HEADERS);
    for (bool has_disposition = false;;) {
        const uint8_t *newline = memchr(reader->at, '\n', (size_t)(last - reader->at));
        if (!newline)
            return malformed(reader, "a part's headers do not end");
        char line[LONGEST_HEADERS];
        size_t length = (size_t)(newline - reader->at);
        length -= length && newline[-1] == '\r';
        memcpy(line, reader->at, length);
        line[length] = 0;
        if (starts_with(line, "Content-Disposition:") && !has_disposition) {
            read_disposition(line, part, reader->arena);
            has_disposition = true;
        }
        if (starts_with(line, "Content-Transfer-Encoding:") &&
            (strcasestr(line, "base64") || strcasestr(line, "quoted-printable")))
            return malformed(reader, "Content-Transfer-Encoding is not read; send the file's own bytes");
        reader->at = newline + 1;
        if (length == 0)
            return true;
    }
}

// Moves past the next line that is a delimiter, and returns where it began; NULL if there is none.
static const uint8_t *pass_delimiter(Reader *reader, bool *is_last)
{
    size_t length = strlen(reader->delimiter);
    for (const uint8_t *line = reader->at; line;) {
        size_t left = (size_t)(reader->end - line);
        if (left > length && memcmp(line, reader->delimiter, length) == 0) {
            const uint8_t *rest = line + length;
            *is_last = reader->end - rest >= 2 && rest[0] == '-' && rest[1] == '-';
            rest += *is_last ? 2 : 0;
            while (rest < reader->end && (*rest == ' ' || *rest == '\t' || *rest == '\r'))
                rest++;
            if (rest < reader->end ? *rest == '\n' : *is_last) {
                reader->at = rest + (rest < reader->end);
                return line;
            }
        }
        line = memmem(line, left, "\n--", 3);
        line = line ? line + 1 : NULL;
    }
    return NULL;
}

bool multipart_parse(const char *content_type, Bytes body, Arena *arena, PartList *parts, Problem *problem)
{
    const char *boundary = parameter(content_type, "boundary", arena);
    if (!boundary || !boundary[0])
        return problem_fail(problem, STATUS_BAD_REQUEST,
                            "the Content-Type names no boundary; let the HTTP library set this header");
    Reader reader = {.start = body.data,
                     .at = body.data,
                     .end = body.data + body.size,
                     .delimiter = arena_printf(arena, "--%s", boundary),
                     .arena = arena,
                     .problem = problem};
    bool is_last = false;
    if (!pass_delimiter(&reader, &is_last))
        return malformed(&reader, "the boundary that the Content-Type names is not in the body");
    reader.uses_crlf = reader.at[-2] == '\r';

    while (!is_last) {
        RequestPart part = {.field_name = "", .file_name = ""};
        if (!limit_allows(LIMIT_PARTS, (double)parts->count + 1, (Place){.problem = problem}) ||
            !read_headers(&reader, &part))
            return false;
        const uint8_t *content = reader.at, *end = pass_delimiter(&reader, &is_last);
        if (!end)
            return malformed(&reader, "it is cut short: this part has no closing boundary");
        end -= end > content;
        end -= end > content && reader.uses_crlf && end[-1] == '\r';
        part.bytes = (Bytes){content, (size_t)(end - content)};
        *LIST_PUSH(arena, parts) = part;
    }
    return true;
}
