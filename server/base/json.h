// Strict JSON, with errors that name the line, the column and the cause.
//
// In the tree, numbers can still be infinite (1e999) and keys can repeat: whoever reads it checks both.
// Look keys up with cJSON_GetObjectItemCaseSensitive(), and iterate arrays, for indexing is O(n).
#pragma once

#include <cjson/cJSON.h>

#include "base/problem.h"

// A request's body. NULL on failure: a 400 if it is not JSON, a 422 if it is over a limit.
// Free the tree with cJSON_Delete(). The text need not end with a zero byte.
cJSON *json_parse(Bytes text, Problem *problem);

// The same for a file that a request refers to: every failure is a 422 at `place`.
cJSON *json_parse_file(Bytes text, Place place);

// With no limits and no message: NULL if it is not JSON. Unlike cJSON's own, it may run on any thread.
cJSON *json_parse_unchecked(Bytes text);

// The JSON pointer of a member or an item of what `parent` points to.
char *json_pointer_key(Arena *arena, const char *parent, const char *key);
char *json_pointer_index(Arena *arena, const char *parent, size_t index);

// Takes the first step off a pointer and returns it unescaped. NULL if `*pointer` has no further step.
char *json_pointer_step(Arena *arena, const char **pointer);

// "a number", "a list" and so on, for messages.
const char *json_kind_name(const cJSON *value);

// Appends the tree as text that ends with a newline.
void json_write(const cJSON *value, bool indented, Buffer *text);

// A number with the fewest digits that give this float back: 0.1 and not 0.10000000149.
cJSON *json_create_float(float value);
cJSON *json_create_floats(const float *values, size_t count);
