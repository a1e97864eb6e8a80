/* Orders each command after those it conflicts with, by a means chosen at random. */
#include "valid_model.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void open_gate(struct model *model)
{
    if (!model->gate)
        return;
    OK(clSetUserEventStatus(model->gate, CL_COMPLETE));
    OK(clReleaseEvent(model->gate));
    model->gate = NULL;
}

static void CL_CALLBACK raise_flag(cl_event event, cl_int status, void *flag)
{
    (void)event;
    EXPECT(status == CL_COMPLETE);
    *(atomic_bool *)flag = true;
}

static bool is_complete(cl_event event)
{
    cl_int status = -1;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    EXPECT(status >= CL_COMPLETE);
    return status == CL_COMPLETE;
}

void await(struct model *model, cl_event event)
{
    open_gate(model);
    if (one_in(2)) {
        OK(clWaitForEvents(1, &event));
        return;
    }
    atomic_bool has_called_back = false;
    bool polls = one_in(2);
    if (!polls)
        OK(clSetEventCallback(event, CL_COMPLETE, raise_flag, &has_called_back));
    while (polls ? !is_complete(event) : !has_called_back)
        usleep(NAP_US);
}

static void add_wait(struct plan *plan, cl_event event)
{
    OK(clRetainEvent(event));
    plan->waits[plan->wait_count++] = event;
}

static void follow(struct plan *plan, const struct past *past)
{
    if (!past->event)
        return;
    struct lane *lane = past->lane->renewals == past->renewals ? past->lane : NULL;
    if (lane && lane == plan->lane && lane->in_order && !one_in(4))
        return;
    size_t means = below(16);
    if (means == 0) {
        await(plan->model, past->event);
    } else if (means == 1 && lane) {
        open_gate(plan->model);
        OK(clFinish(lane->queue));
    } else if (means == 2 && lane) {
        OK(clEnqueueMarkerWithWaitList(lane->queue, 0, NULL, &plan->waits[plan->wait_count++]));
        OK(clFlush(lane->queue));
    } else if (means == 3 && lane == plan->lane) {
        OK(clEnqueueBarrierWithWaitList(plan->queue, 0, NULL, NULL));
    } else if (means == 4) {
        OK(clEnqueueBarrierWithWaitList(plan->queue, 1, &past->event, NULL));
    } else {
        add_wait(plan, past->event);
    }
}

static void forget(struct past *past)
{
    if (past->event)
        OK(clReleaseEvent(past->event));
    past->event = NULL;
}

void forget_users(struct store *store)
{
    forget(&store->writer);
    for (size_t i = 0; i < MAX_READERS; i++)
        forget(&store->readers[i]);
}

struct plan plan_begin(struct model *model, bool may_block)
{
    struct lane *lane = &model->lanes[below(QUEUE_COUNT)];
    struct plan plan = {.model = model, .lane = lane, .queue = lane->queue, .blocking = may_block && one_in(4)};
    if (plan.blocking) {
        open_gate(model);
    } else if (one_in(4)) {
        if (!model->gate)
            EXPECT(model->gate = clCreateUserEvent(model->context, NULL));
        add_wait(&plan, model->gate);
    }
    return plan;
}

void plan_reads(struct plan *plan, struct store *store)
{
    struct past *replaced = &store->readers[below(MAX_READERS)];
    follow(plan, &store->writer);
    follow(plan, replaced);
    plan->uses[plan->use_count++] = replaced;
}

void plan_writes(struct plan *plan, struct store *store)
{
    follow(plan, &store->writer);
    for (size_t i = 0; i < MAX_READERS; i++)
        follow(plan, &store->readers[i]);
    forget_users(store);
    plan->uses[plan->use_count++] = &store->writer;
}

void plan_end(struct plan *plan)
{
    OK(clFlush(plan->queue));
    for (size_t i = 0; i < plan->use_count; i++) {
        forget(plan->uses[i]);
        OK(clRetainEvent(plan->event));
        *plan->uses[i] = (struct past){plan->event, plan->lane, plan->lane->renewals};
    }
    for (size_t i = 0; i < plan->wait_count; i++)
        OK(clReleaseEvent(plan->waits[i]));
    OK(clReleaseEvent(plan->event));
}

static void settle(struct model *model, struct loan *loan)
{
    if (loan->event) {
        await(model, loan->event);
        OK(clReleaseEvent(loan->event));
    }
    EXPECT(!loan->expected || memcmp(loan->bytes, loan->expected, loan->size) == 0);
    free(loan->bytes);
    free(loan->expected);
    *loan = (struct loan){0};
}

void lend(struct plan *plan, struct loan loan)
{
    if (!plan->blocking) {
        struct loan *slot = &plan->model->loans[below(MAX_LOANS)], earlier = *slot;
        OK(clRetainEvent(loan.event = plan->event));
        *slot = loan;
        loan = earlier;
    }
    settle(plan->model, &loan);
}

void settle_loans(struct model *model)
{
    for (size_t i = 0; i < MAX_LOANS; i++)
        settle(model, &model->loans[i]);
}
