// What assimp gets wrong in an FBX file, read from the file's own objects and connections.
#pragma once

#include "formats/models/exporter.h"

typedef struct {
    Bytes name;
    vec3s diffuse;
    const Bytes *texture; // the path of the diffuse one, or NULL
} FbxMaterial;

typedef LIST_OF(const FbxMaterial *) MaterialSlots;

// Comes before the others. It also refuses a binary file that is cut short, by its place.
Exporter fbx_read_objects(Loader *loader, Bytes file);

// The materials that a node puts on its mesh. Nodes that share a mesh can each have their own, but assimp
// gives them all those of the first, and does not read the others.
const MaterialSlots *fbx_slots_of(Loader *loader, Bytes node_name);

// From a node's mesh to a bone's space, as they were bound; NULL if the names do not tell. That of assimp 5.4
// leaves out the node's own transform.
const mat4s *fbx_inverse_bind(Loader *loader, Bytes node_name, Bytes bone_name);
