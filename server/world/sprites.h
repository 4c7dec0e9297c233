// Sprites. Until the camera is placed a sprite may face any way, and then it becomes a quad that faces it.
#pragma once

#include "world/item.h"
#include "world/view.h"

static inline bool item_is_unturned_sprite(const Item *item)
{
    return item->geometry->sprite;
}

// Of the sphere that it stays in.
float sprite_radius(const Item *item);
Bounds sprite_bounds(const Item *item);

// Keeps its size, its mirroring and its rotation about Z.
void sprite_face_camera(Item *item, const View *view);
