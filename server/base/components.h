// An animation may set one component of a vector or a colour that the request left out. The key then counts
// as given, but its other components keep their default, which may be known only where the key is used.
#pragma once

#include "base/field.h"

// Says whether the floats in these bytes of the object are left at their default.
void components_leave(Origin *origin, size_t offset, size_t size, bool are_left);

// Copies what is given of the member over `*value`, which holds its default.
#define TAKE_GIVEN(object, member, value) \
    components_take_given(&(object)->origin, &(object)->member, sizeof(object)->member, value)
void components_take_given(const Origin *origin, const void *member, size_t size, void *value);
