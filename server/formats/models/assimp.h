// FBX and Collada are parsed by assimp. These files carry its scene over into the model. They ask for none of
// its processing, which cuts concave polygons wrongly, and they check whatever it hands over.
#pragma once

#include <assimp/scene.h>

#include "formats/models/fbx_objects.h"
#include "formats/models/soup.h"

typedef struct {
    Loader *loader;
    const struct aiScene *scene;
    bool is_fbx;
    Exporter exporter;
    Soup soup;
} Import;

Bytes assimp_text(const struct aiString *string);
mat4s assimp_matrix(const struct aiMatrix4x4 *matrix);
int assimp_node_named(Import *import, Bytes name); // the first of that name, or -1

// Each joins the model on first use.
int assimp_material(Import *import, unsigned index, bool has_vertex_colors);
int assimp_slot_material(Import *import, const FbxMaterial *slot, bool has_vertex_colors);

void assimp_read_meshes(Import *import, const struct aiNode *source, int node);
void assimp_read_clips(Import *import);
