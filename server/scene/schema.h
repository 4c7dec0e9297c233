// JSON Schema (draft 2020-12) from field tables. Beside the standard keywords, a property may have
//     x-kind       "color" or "asset"
//     x-unit       such as "pixels" or "metres"
//     x-only-for   {"mode": ["linear"]}: the key is refused unless that key has one of those values
#pragma once

#include "base/field.h"
#include "base/json.h"

// The whole schema of a scene. Free it with cJSON_Delete().
cJSON *schema_of_scene(void);

// Where the schemas of tables are collected, by their names, and how a `$ref` gets there.
typedef struct {
    cJSON *definitions;
    const char *prefix; // such as "#/components/schemas/"
} SchemaSet;

// Adds the table and all that it leads to, unless they are there. The scene's is in scene/tables.h.
void schema_add_table(SchemaSet set, const FieldTable *table);
