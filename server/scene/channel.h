// Follows an animation's JSON pointer through the typed scene, to keys left at their defaults too.
#pragma once

#include "scene/reader.h"
#include "scene/scene.h"

// A value in the scene that an animation sets.
typedef struct {
    Field field; // its type and range
    void *member;
    Record owner; // the innermost object around it
} Channel;

// Everything on the way counts as given from now on. False, with nothing given and an error at `path` unless
// the scene has one there already, if the pointer leads to nothing that can be animated.
bool channel_find(Reader *reader, Scene *scene, const char *pointer, const JsonPath *path, Channel *channel);

// Whether the value jumps from key to key, having nothing between them.
bool changes_in_steps(const Field *field);
