// `blitd reference`: the manual and the schema of this very build.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/io.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "scene/reference.h"
#include "scene/schema.h"

int command_reference(int argc, char **argv)
{
    const Usage usage = {
        .command = "reference",
        .synopsis = "scene|effects|schema",
        .description =
            "Prints every key of a scene or of the effects as Markdown, or the JSON Schema of a scene.",
        .operand = "scene, effects or schema",
    };
    const char *subject = options_parse(&usage, argc, argv);
    Buffer text = {0};
    if (strcmp(subject, "scene") == 0) {
        reference_write_scene(&text);
    } else if (strcmp(subject, "effects") == 0) {
        reference_write_effects(&text);
    } else if (strcmp(subject, "schema") == 0) {
        cJSON *schema = schema_of_scene();
        json_write(schema, true, &text);
        cJSON_Delete(schema);
    } else {
        usage_fail(&usage, "\"%s\" is not %s", subject, usage.operand);
    }
    bool is_written = io_write(STDOUT_FILENO, buffer_bytes(&text));
    if (!is_written)
        perror("blitd reference");
    buffer_free(&text);
    return is_written ? EXIT_OK : EXIT_FAILED;
}
