#include "gpu/mesh_buffer.h"

#include "base/limit.h"

enum {
    ATTRIBUTE_UV = 4, // after the position, the normal, the tangent and the colour
    MESH_ATTRIBUTES = ATTRIBUTE_UV + MESH_UV_SETS,
    INSTANCE_BINDING = MESH_ATTRIBUTES,
};

typedef struct {
    const float *data;
    int components;
} VertexArray;

static VertexArray vertex_array(const Mesh *mesh, int attribute)
{
    const VertexArray named[] = {
        {mesh->positions, 3}, {mesh->normals, 3}, {mesh->tangents, 4}, {mesh->colors, 4}};
    return attribute < ATTRIBUTE_UV ? named[attribute]
                                    : (VertexArray){mesh->uvs[attribute - ATTRIBUTE_UV], 2};
}

static size_t array_size(const Mesh *mesh, VertexArray array)
{
    return array.data ? mesh->vertex_count * array.components * sizeof(float) : 0;
}

size_t mesh_buffer_size(const Mesh *mesh)
{
    size_t size = mesh->index_count * sizeof *mesh->indices;
    for (int attribute = 0; attribute < MESH_ATTRIBUTES; attribute++)
        size += array_size(mesh, vertex_array(mesh, attribute));
    return size;
}

static void write_mesh(const Mesh *mesh, size_t offset)
{
    for (int attribute = 0; attribute < MESH_ATTRIBUTES; attribute++) {
        VertexArray array = vertex_array(mesh, attribute);
        if (array.data)
            glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)array_size(mesh, array),
                            array.data);
        offset += array_size(mesh, array);
    }
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset,
                    (GLsizeiptr)(mesh->index_count * sizeof *mesh->indices), mesh->indices);
}

GLuint mesh_buffer_create(const Mesh *mesh)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)mesh_buffer_size(mesh), NULL, GL_STATIC_DRAW);
    write_mesh(mesh, 0);
    return buffer;
}

void mesh_buffer_delete(GLuint buffer)
{
    glDeleteBuffers(1, &buffer);
}

void stream_start(Gpu *gpu, size_t instance_count, size_t mesh_bytes)
{
    size_t size = instance_count * sizeof(Instance) + mesh_bytes, roomy = MAX(size + size / 2, MIB);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->stream.buffer);
    if (size >= gpu->stream.size || gpu->stream.size > 16 * roomy) {
        gpu->stream.size = roomy;
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)roomy, NULL, GL_DYNAMIC_DRAW);
    }
    glBindVertexArray(gpu->vertex_array);
    glVertexBindingDivisor(INSTANCE_BINDING, 1);
    for (GLuint i = 0; i < sizeof(Instance) / sizeof(vec4s); i++) {
        glEnableVertexAttribArray(MESH_ATTRIBUTES + i);
        glVertexAttribFormat(MESH_ATTRIBUTES + i, 4, GL_FLOAT, GL_FALSE, i * sizeof(vec4s));
        glVertexAttribBinding(MESH_ATTRIBUTES + i, INSTANCE_BINDING);
    }
}

void stream_write_instances(const Gpu *gpu, size_t first, const Instance *instances, size_t count)
{
    glBindBuffer(GL_ARRAY_BUFFER, gpu->stream.buffer);
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(first * sizeof *instances),
                    (GLsizeiptr)(count * sizeof *instances), instances);
}

MeshBuffer stream_write_mesh(const Gpu *gpu, const Mesh *mesh, size_t start)
{
    glBindBuffer(GL_ARRAY_BUFFER, gpu->stream.buffer);
    write_mesh(mesh, start);
    return (MeshBuffer){mesh, gpu->stream.buffer, start};
}

Stream stream_set_aside(Gpu *gpu)
{
    Stream outer = gpu->stream;
    gpu->stream = (Stream){0};
    glGenBuffers(1, &gpu->stream.buffer);
    return outer;
}

void stream_take_back(Gpu *gpu, Stream outer)
{
    glDeleteBuffers(1, &gpu->stream.buffer);
    gpu->stream = outer;
}

size_t mesh_buffer_bind(const Gpu *gpu, const MeshBuffer *mesh, size_t first_instance)
{
    glBindVertexArray(gpu->vertex_array);
    size_t offset = mesh->start;
    for (int attribute = 0; attribute < MESH_ATTRIBUTES; attribute++) {
        VertexArray array = vertex_array(mesh->mesh, attribute);
        if (!array.data) {
            glDisableVertexAttribArray(attribute);
            continue;
        }
        glEnableVertexAttribArray(attribute);
        glVertexAttribFormat(attribute, array.components, GL_FLOAT, GL_FALSE, 0);
        glBindVertexBuffer(attribute, mesh->buffer, (GLintptr)offset,
                           array.components * (GLsizei)sizeof(float));
        offset += array_size(mesh->mesh, array);
    }
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffer);
    glBindVertexBuffer(INSTANCE_BINDING, gpu->stream.buffer, (GLintptr)(first_instance * sizeof(Instance)),
                       sizeof(Instance));
    return offset;
}
