#include "formats/gltf/gltf.h"

#include "formats/gltf/reader.h"

static void index_tables(Reader *reader)
{
    Json root = reader->root;
    reader->buffers = gltf_table(reader, root, "buffers");
    reader->views = gltf_table(reader, root, "bufferViews");
    reader->accessors = gltf_table(reader, root, "accessors");
    reader->images = gltf_table(reader, root, "images");
    reader->samplers = gltf_table(reader, root, "samplers");
    reader->textures = gltf_table(reader, root, "textures");
    reader->materials = gltf_table(reader, root, "materials");
    reader->meshes = gltf_table(reader, root, "meshes");
    reader->nodes = gltf_table(reader, root, "nodes");
    reader->skins = gltf_table(reader, root, "skins");
    reader->cameras = gltf_table(reader, root, "cameras");
    reader->variants = gltf_table(reader, gltf_extension(reader, root, "KHR_materials_variants"), "variants");
    reader->lights = gltf_table(reader, gltf_extension(reader, root, "KHR_lights_punctual"), "lights");
}

static void release_reader(void *argument)
{
    Reader *reader = argument;
    draco_free(&reader->draco);
    cJSON_Delete(reader->root);
}

void gltf_load(Loader *loader, Bytes file)
{
    Reader *reader = ARENA_NEW(&loader->scratch, Reader, 1);
    *reader = (Reader){.loader = loader,
                       .model = loader->model,
                       .graph = loader->graph,
                       .arena = loader->arena,
                       .scratch = &loader->scratch};
    loader_defer(loader, release_reader, reader);
    reader->root = json_parse_file(gltf_open_container(reader, file), loader->place);
    if (!reader->root)
        loader_stop(loader);
    gltf_check_requirements(reader);
    index_tables(reader);
    reader->graph->has_json_pointers = true;
    gltf_check_buffers(reader);
    gltf_check_accessors(reader);
    gltf_read_materials(reader);
    gltf_read_meshes(reader);
    gltf_read_lights(reader);
    gltf_read_cameras(reader);
    gltf_read_nodes(reader);
    gltf_read_scenes(reader);
    gltf_read_animations(reader);
}
