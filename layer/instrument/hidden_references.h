/* Counts the layer's own objects and commands that a driver may count as references to one of the application's. */
#pragma once

#include "objects/object.h"

/* For a context, a queue or a user event that is at least held. `change` may be negative. */
void hidden_references_add(struct object *object, int change);

unsigned hidden_references(const struct object *object);
