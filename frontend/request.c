/* Reads a request. */
#include "request.h"

#include <string.h>

bool read_request(struct wire in, struct request *request)
{
    struct wire record = wire_find(in, "job");
    request->job = (enum job)wire_number(&record, JOB_TWIN);
    request->options = wire_string(&record);
    request->address_bits = (unsigned)wire_number(&record, 64);
    for (struct wire rest = in; wire_next(&rest, "macro", &record);) {
        struct macro macro = {.name = wire_string(&record)};
        macro.state = (enum macro_state)wire_number(&record, MACRO_UNSIGNED);
        macro.value = wire_number(&record, UINT64_MAX);
        APPEND(request->macros, macro);
    }
    request->source = wire_next(&in, "source", &record) ? wire_string(&record) : "";
    while (wire_next(&in, "header", &record)) {
        struct source_file header = {.name = wire_string(&record)};
        header.text = wire_string(&record);
        APPEND(request->headers, header);
    }
    request->unit = wire_find(in, "unit");
    if (request->job == JOB_TWIN) {
        size_t size;
        record = wire_find(in, "twin");
        request->kernel = wire_string(&record);
        const char *wishes = wire_bytes(&record, &size);
        if (size != sizeof request->wishes)
            return false;
        memcpy(&request->wishes, wishes, size);
    }
    return !*in.failed;
}

const struct macro *driver_macro(const struct request *request, const char *name)
{
    for (size_t i = 0; i < request->macros.count; i++) {
        if (strcmp(request->macros.items[i].name, name) == 0)
            return &request->macros.items[i];
    }
    return NULL;
}
