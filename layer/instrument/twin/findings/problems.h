/* The rule and the words for each problem that a twin can record. */
#pragma once

#include "call/finding.h"
#include "instrument/twin/launch.h"

/* A record, with what its indices stand for. */
struct fault_report {
    struct finding *finding;
    const struct twin_launch *launch;
    const struct twin_record *record;
    const struct twin_site *site;
    const struct twin_object *object;    /* NULL if it is not known, or an allocation of the table */
    const struct reached_memory *memory; /* NULL unless the object is a parameter's or such an allocation */
};

struct problem {
    enum rule rule;

    /* Continues the message after "kernel 'blur' ". It may replace the help. */
    void (*describe)(const struct fault_report *report);
};

extern const struct problem problems[TWIN_PROBLEM_COUNT];

/* "reads", "atomically updates". */
const char *verb_of_action(enum twin_action action);

/* "7", or "(7, 2)" in a launch of two dimensions. */
struct name work_item_name(const struct twin_launch *launch, const uint64_t id[3]);
