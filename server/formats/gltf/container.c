// The files that a model comes in: JSON, GLB, and what their URIs name.
#include <string.h>

#include "formats/file_type.h"
#include "formats/gltf/reader.h"
#include "formats/uri.h"

typedef struct {
    uint32_t magic, version, length;
} GlbHeader;

typedef struct {
    uint32_t length;
    char type[4];
} ChunkHeader;

static Bytes read_chunk(Reader *reader, Bytes file, size_t *offset, ChunkHeader *header)
{
    if (file.size - *offset < sizeof *header)
        gltf_fail(reader, NULL, "the GLB file ends inside the chunk header at byte %zu", *offset);
    memcpy(header, file.data + *offset, sizeof *header);
    size_t start = *offset + sizeof *header;
    if (header->length > file.size - start)
        gltf_fail(reader, NULL, "the GLB chunk at byte %zu has a length of %u, but only %zu bytes follow",
                  *offset, header->length, file.size - start);
    *offset = start + header->length;
    return (Bytes){file.data + start, header->length};
}

static Bytes open_glb(Reader *reader, Bytes file)
{
    GlbHeader header;
    if (file.size < sizeof header)
        gltf_fail(reader, NULL, "the GLB file is cut short: it ends at byte %zu, inside its header",
                  file.size);
    memcpy(&header, file.data, sizeof header);
    if (header.version != 2)
        gltf_fail(reader, NULL,
                  "GLB version %u (at byte 4) is not supported; convert it to glTF 2.0, as "
                  "gltf-pipeline does",
                  header.version);
    if (header.length > file.size)
        gltf_fail(reader, NULL, "the GLB file is cut short: it ends at byte %zu of %u", file.size,
                  header.length);
    file.size = MAX(header.length, sizeof header);

    size_t offset = sizeof header;
    ChunkHeader chunk;
    Bytes json = read_chunk(reader, file, &offset, &chunk);
    if (memcmp(chunk.type, "JSON", 4) != 0)
        gltf_fail(reader, NULL, "the GLB chunk at byte %zu is not of type JSON", sizeof header);
    while (!reader->binary_chunk.data && file.size - offset >= sizeof chunk) {
        Bytes content = read_chunk(reader, file, &offset, &chunk);
        if (memcmp(chunk.type, "BIN", 4) == 0)
            reader->binary_chunk = content;
    }
    // The padding should be spaces, but some exporters write zeros.
    while (json.size && json.data[json.size - 1] == 0)
        json.size--;
    return json;
}

Bytes gltf_open_container(Reader *reader, Bytes file)
{
    FileKind kind = file_type_of(file).kind;
    if (kind == FILE_GLB)
        return open_glb(reader, file);
    if (kind == FILE_JSON)
        return file;
    file_type_refuse(file, "a glTF or GLB model", reader->place);
    gltf_stop(reader);
}

Bytes gltf_uri_bytes(Reader *reader, Json uri)
{
    const char *text = gltf_as_string(reader, uri);
    // Finding a value's place takes a search, so an error is caught here and given its place afterwards.
    Problem caught = {0};
    Bytes bytes = {0};
    bool is_read =
        uri_is_data(text)
            ? uri_decode_data(text, &reader->scratch, &bytes, (Place){.problem = &caught})
            : reader->source.read(reader->source.context, text, (Place){.problem = &caught}, &bytes);
    const char *cause = is_read ? NULL : arena_printf(&reader->scratch, "%s", caught.errors.items[0].message);
    problem_free(&caught);
    if (cause)
        gltf_fail(reader, uri, "%s", cause);
    return bytes;
}
