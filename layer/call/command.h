/* One description for all the enqueue functions, against which each check is written once. */
#pragma once

#include "call/call.h"
#include "call/names.h"
#include "call/watch.h"
#include "history/pending_command.h"
#include "objects/kernel.h"
#include "objects/queue.h"

/* Device memory that a command touches. */
struct access {
    struct memory *memory;
    struct box box; /* within the root */
    enum use use;
    bool is_host_side;                             /* SVM given where any host pointer would do */
    bool writes_stay_inside;                       /* the kernel's footprint proves it */
    bool is_never_written;                         /* likewise */
    bool overflow_is_reported, change_is_reported; /* by the footprint, so that the guards need not */
    const struct parameter *parameter;             /* of a kernel, or NULL */
};

/* A kernel is given a pointer into shared memory, with no word of how far it will go. */
static inline bool access_is_open_ended(const struct access *access)
{
    return access->parameter && access->memory->object.kind == OBJECT_SVM;
}

/* Plain host memory that a command touches. */
struct host_access {
    const char *base;
    struct box box;
};

enum command_kind { COMMAND_OTHER, COMMAND_COPY, COMMAND_MAP, COMMAND_UNMAP };

struct command {
    struct call call;
    struct queue *queue; /* NULL if it is bad or not known */
    enum command_role role;
    enum command_kind kind;
    bool blocking;
    bool has_no_event; /* the function has no such parameter */
    bool hands_over;   /* to host code or another API, which learns that all before it are complete */
    const struct mapping *unmapped;
    struct kernel *launched;
    struct footprint *footprint; /* held; NULL if it has none */
    bool has_skipped_footprint;  /* to save time */
    bool has_twin;               /* which reports the accesses that leave their objects */
    const char *kernel;          /* its name */
    struct content content;      /* of the host data that it reads or writes */
    struct host_access source, destination;

    /* Reasons for which the driver may refuse it. */
    bool is_empty;
    bool has_uneven_pitch;      /* a slice pitch that is no multiple of the row pitch */
    bool has_rejected_argument; /* which has had its finding */

    cl_uint wait_count;
    const cl_event *wait_list;
    cl_int invalid_wait;     /* the error code for a bad event in it */
    cl_int upstream_failure; /* the status of an event in it that has already failed */
    struct clock *waits;

    cl_event *event; /* for the driver: the application's, or the layer's own */
    cl_event *application_event, own_event;
    bool is_issued; /* it has a place in a queue that the layer knows */
    struct moment moment;
    struct stamp_watcher *transfers;
    struct watch watch;

    struct access *accesses;
    size_t access_count, access_capacity;
    struct access few_accesses[6];
};

#define FOR_EACH_ACCESS(each, command)                                                                              \
    for (const struct access *(each) = (command)->accesses; (each) < (command)->accesses + (command)->access_count; \
         (each)++)

/* The unmap of a mapping for reading needs order, but moves no data. */
static inline bool access_is_formal(const struct command *command, const struct access *access)
{
    return command->kind == COMMAND_UNMAP && access->use == USE_READ;
}

static inline struct origin command_origin(struct command *command)
{
    return (struct origin){command->call.api, call_site(&command->call), command->kernel};
}

/* `box` is within `memory`, and inside it. */
struct access *command_add_access(struct command *command, struct memory *memory, struct box box, enum use use);

/* "the buffer", or for a kernel "the buffer of argument 0 'in'". */
struct name access_name(const struct access *access);
