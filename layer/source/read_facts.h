/* Turns the front end's records into the structs of objects/facts.h. The bytes may be anything: see base/wire.h.
 * Strings point into the message, and all else is in the arena. */
#pragma once

#include "base/arena.h"
#include "base/wire.h"
#include "objects/facts.h"

/* What a failed read leaves must not be used. */
struct unit_facts read_facts(struct wire in, struct arena *arena);

/* Room for an element for each record of that name. Without memory the read fails, and wire_next() finds no more. */
void *allocate_for_records(struct wire in, const char *name, struct arena *arena, size_t size);

/* What the front end's write_location() wrote. `length` stays within `line_text`. */
struct source_location read_location(struct wire *in);
