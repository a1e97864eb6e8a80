/* What the layer asks for: see source/protocol.h. */
#pragma once

#include "base/wire.h"
#include "memory.h"
#include "source/protocol.h"
#include "source/twin_contract.h"

struct source_file {
    const char *name, *text;
};

/* What the driver's compiler has under a name before it reads the source. */
struct macro {
    const char *name;
    enum macro_state state;
    uint64_t value;
};

struct request {
    enum job job;
    const char *options; /* as the program gave them */
    unsigned address_bits;
    LIST(struct macro) macros;

    const char *source;
    LIST(struct source_file) headers; /* as clCompileProgram embeds them */

    /* For a twin. `unit` is empty if the source is still to be preprocessed. */
    struct wire unit;
    const char *kernel;
    struct twin_wishes wishes;
};

/* False if it is malformed. */
bool read_request(struct wire in, struct request *request);

/* NULL if the driver has not been asked. */
const struct macro *driver_macro(const struct request *request, const char *name);
