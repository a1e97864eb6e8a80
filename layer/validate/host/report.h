/* The findings about host memory. Each returns quickly for a repeat. */
#pragma once

#include "call/finding.h"
#include "host/heap/heap.h"
#include "host/variables/vector.h"
#include "objects/parameter.h"
#include "validate/host/pointer_use.h"

/* A use of a pointer, with the names that a message needs. */
struct checked_pointer {
    struct call *call;
    struct pointer_use use;
    const char *name;                  /* of the function's parameter */
    const char *verb;                  /* what the call does with the bytes */
    const struct parameter *parameter; /* of the kernel, for an argument */
    const struct device_type *type;    /* of that parameter */
    size_t count;                      /* of elements, for an array */
};

void report_host_fault(const struct checked_pointer *pointer, const struct check_result *result);
struct repeat_counter *counter_of_host_fault(struct call *call, const struct check_result *result,
                                             const struct parameter *parameter);
void report_heap_fault(const struct checked_pointer *pointer, const struct heap_block *block);
void report_vector_overflow(const struct checked_pointer *pointer, const struct host_vector *vector);

/* Of the variable or the block, one is NULL. */
void report_unterminated(const struct checked_pointer *pointer, const struct host_object *object,
                         const struct heap_block *block);

/* Appends 'name', or what there is to say of a variable without one. */
void message_variable(struct finding *finding, const struct variable *variable);
void note_declaration(struct finding *finding, const struct variable *variable);
