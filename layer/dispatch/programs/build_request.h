/* What clBuildProgram, clCompileProgram and clLinkProgram share: the options and the callback that the driver gets in
 * place of the application's, and the report of the outcome. */
#pragma once

#include "base/text.h"
#include "call/call.h"
#include "call/entry.h"
#include "objects/origin.h"
#include "source/translate.h"

struct build_arguments {
    const char *options;
    program_callback pfn_notify;
    void *user_data;
};

/* The added option must never be what fails a build, so a build that fails with it is repeated without. */
enum retry { RETRY_NO, RETRY_IF_FAILED, RETRY_NEEDED };

/* What the driver's callback needs. If there is one, this is never freed: drivers differ on whether they call back
 * after an error, and how often. */
struct build {
    struct origin origin;
    program_callback pfn_notify;
    void *user_data;
    const char *options; /* the application's */
    struct context *context;
    uint64_t devices;
    _Atomic(struct program *) pinned; /* has the build as a dependent until the driver has called back */
    bool has_added_option, withholds_argument_info;
    _Atomic(enum retry) retry;

    /* A link makes its program, which the callback may see before the call returns. Under the lock. */
    struct lock lock;
    bool is_linking;
    struct program *linked;                /* held until the call returns */
    struct translation_list *translations; /* for that program */
};

struct build_request {
    struct build_arguments given, sent; /* by the application, and to the driver */
    uint64_t devices;                   /* see devices_of_build() */
    struct build *build, without_callback;
    struct text extended_options;
    struct translating *translating;
    bool has_restarted; /* its program */
};

/* Checks the arguments that all three functions have. */
void build_request_begin(struct build_request *request, struct call *call, cl_uint num_devices,
                         const cl_device_id *device_list);

/* Each fills in `sent`. The first also starts the record of `program`, which may be NULL, afresh. */
void build_request_for_program(struct build_request *request, struct call *call, struct program *program,
                               bool allows_option, const struct embedded_header *headers, size_t header_count);
void build_request_for_link(struct build_request *request, struct call *call, struct translation_list *translations);

/* Calls the driver with what is in `sent`. */
void build_request_forward(const struct build_request *request, struct call *call);

/* After the driver's answer: whether to make the call again, with what is now in `sent`. */
bool build_request_repeats(struct build_request *request, struct call *call, cl_program handle);

/* After the driver's answer to a link. */
void build_request_record_link(struct build_request *request, struct call *call);

/* Reports a failure. `log`, which may be NULL, stands in for that of a program that is gone. */
void build_request_end(struct build_request *request, struct call *call, cl_program handle, const char *log);
