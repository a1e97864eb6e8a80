/* A kernel's twin: a copy of it with checks in it, built for one device when a launch there first needs it. */
#pragma once

#include "objects/kernel.h"
#include "objects/translation.h"
#include "source/twin_contract.h"

/* Work that one thread does, and others wait for. */
enum twin_step { STEP_NOT_BEGUN, STEP_RUNNING, STEP_DONE, STEP_FAILED };

struct twin {
    struct twin *next; /* of the same program; under its lock */
    atomic_uint holds; /* the program's, and those of kernels and of launches whose results are not in yet */
    _Atomic(enum twin_step) describing, building;
    atomic_bool has_missed_launch; /* the original had to run in its place, and the summary says so */
    atomic_bool has_lacked_cells;  /* the same for a launch whose races went unchecked */
    atomic_bool has_lacked_shadow; /* or its unwritten values */

    const char *name;            /* the kernel's, interned */
    const struct device *device; /* only valid during a launch */
    struct context *context;     /* held */
    const struct site *program_created;
    uint64_t stable_inputs; /* it is only for launches that have these; see struct twin_wishes */

    /* Once it is described. */
    struct translation *translation; /* held; of the original */
    void *bytes;
    struct twin_description description;
    _Atomic(struct located_place *) places; /* those that findings have needed; see findings/place.c */

    /* Once it is built. */
    cl_program program;    /* released with the original's */
    cl_ulong local_memory; /* before any arguments */
    size_t largest_group;
};

/* Has one described if none fits the kernel's arguments. The result is held. NULL if there is none, for a reason that
 * the summary gives. */
struct twin *twin_find(struct kernel *kernel, const struct device *device);

/* Has it built, unless it is. False if it cannot run, for a reason that the summary gives. */
bool twin_prepare(struct twin *twin, struct kernel *kernel);

/* Before a program that has no kernels is built again. */
void twins_forget(struct program *program);

struct twin *twin_hold(struct twin *twin);
void twin_drop(struct twin *twin);

/* Tells the summary that the original runs in its place. Only the first reason for each twin counts. */
void twin_report_missed(struct twin *twin, const char *reason);

static inline const char *twin_string_at(const struct twin *twin, twin_string string)
{
    return twin->description.strings + string;
}

/* NULL if it takes no such input. */
const struct twin_input *twin_find_input(const struct twin *twin, enum twin_input_kind kind, uint32_t parameter);

/* The bytes of local memory that the kernel's arguments ask for. */
size_t local_argument_bytes(const struct kernel *kernel);
