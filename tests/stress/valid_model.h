/* What a random correct program knows: its objects, what they must hold, and which commands may still use them. */
#pragma once

#include "random.h"
#include "valid.h"

#include <stdatomic.h>

/* Every allocation is a square of pixels, so that any can be copied to any other. */
enum { PIXEL = 16, SIDE = 16, ROW = SIDE * PIXEL, STORE_SIZE = SIDE * ROW };
enum { QUEUE_COUNT = 3, STORE_COUNT = 6, MAX_READERS = 3, MAX_WAITS = 16, MAX_LOANS = 16 };

struct lane {
    cl_command_queue queue;
    bool in_order;
    unsigned renewals;
};

/* A command that was enqueued. */
struct past {
    cl_event event;
    struct lane *lane;
    unsigned renewals; /* the lane's at that time */
};

enum store_kind { STORE_BUFFER, STORE_IMAGE, STORE_SVM };

struct store {
    enum store_kind kind;
    cl_mem memory;
    unsigned char *pointer; /* the SVM allocation, or what CL_MEM_USE_HOST_PTR was given */
    struct past writer, readers[MAX_READERS];
    unsigned char expected[STORE_SIZE];
};

/* Host memory that a command may still use. */
struct loan {
    cl_event event;
    unsigned char *bytes, *expected;
    size_t size;
};

struct model {
    cl_context context;
    cl_device_id devices[8];
    cl_uint device_count;
    bool has_svm, has_images;
    size_t alignment;
    struct lane lanes[QUEUE_COUNT];
    struct store stores[STORE_COUNT];
    struct loan loans[MAX_LOANS];
    cl_program program;
    cl_kernel kernel;
    cl_event gate; /* a user event that is not yet set */
};

/* A command that is being put together. */
struct plan {
    struct model *model;
    struct lane *lane;
    cl_command_queue queue;
    cl_bool blocking;
    cl_uint wait_count;
    cl_event waits[MAX_WAITS], event;
    size_t use_count;
    struct past *uses[2];
};

/* The last three arguments of an enqueue function. */
#define PLANNED(plan) (plan).wait_count, (plan).wait_count ? (plan).waits : NULL, &(plan).event

/* valid_order.c */

struct plan plan_begin(struct model *model, bool may_block);
void plan_reads(struct plan *plan, struct store *store);
void plan_writes(struct plan *plan, struct store *store);
void plan_end(struct plan *plan);

/* Makes the host wait, in any of the ways there are. */
void await(struct model *model, cl_event event);
void open_gate(struct model *model);

/* Compares and frees the loan's memory once the command has ended. */
void lend(struct plan *plan, struct loan loan);
void settle_loans(struct model *model);
void forget_users(struct store *store);

/* valid_objects.c */

void renew_lane(struct model *model, struct lane *lane);
void renew_store(struct model *model, struct store *store);
void release_store(struct model *model, struct store *store);
void renew_kernel(struct model *model);
void randomise(unsigned char *bytes, size_t size);
