/* Walks the stack: by frame rules on x86-64, elsewhere with the compiler's unwinder. */
#include "host/stack/walk.h"

#include "host/stack/peek.h"

#include <unwind.h>

/* False if the walk should end. */
static bool add_frame(struct walk *walk, const struct frame *frame)
{
    if (frame->point->module && frame->point->module->role == MODULE_LOADER_OR_LAYER)
        return true;
    for (size_t i = 0; i < walk->depth; i++) {
        if (walk->frames[i].point == frame->point)
            return false;
    }
    walk->frames[walk->depth++] = *frame;
    return walk->depth < MAX_SITE_DEPTH;
}

#if HAS_FRAME_RULES && !defined(FOCAL_GENERAL_UNWINDER)

struct cursor {
    const struct host_thread *thread;
    struct walk *walk;
    uintptr_t return_address, sp;
    uintptr_t fp_address; /* where the frame pointer is saved: most functions use the register for something else */
    uintptr_t floor;      /* of the stack that is in use */
};

/* Wrong tables can lead anywhere, so only the thread's own stack is read directly. Gives 0 on failure. */
static uintptr_t load(struct cursor *cursor, uintptr_t address)
{
    uintptr_t value = 0;
    if (address % sizeof value || address < cursor->floor)
        return 0;
    if (is_on_thread_stack(cursor->thread, cursor->floor) && is_on_thread_stack(cursor->thread, address))
        value = word_at(address);
    else if (!peek(&value, as_pointer(address), sizeof value))
        return 0;
    cursor->walk->loads[cursor->walk->load_count++] = (struct load){address, value};
    return value;
}

static void measure_frame(struct cursor *cursor, struct frame *frame)
{
    const struct frame_rule *rule = &frame->point->rule;
    if (rule->cfa == CFA_UNKNOWN || (rule->cfa != CFA_FROM_SP && !(frame->fp = load(cursor, cursor->fp_address))))
        return;
    uintptr_t cfa = (rule->cfa == CFA_FROM_SP ? frame->sp : frame->fp) + (uintptr_t)rule->cfa_offset;
    if (rule->cfa == CFA_STORED_AT_FP)
        cfa = load(cursor, cfa);
    frame->cfa = cfa > frame->sp ? cfa : 0;
}

static void step_out(struct cursor *cursor, const struct frame *frame)
{
    const struct frame_rule *rule = &frame->point->rule;
    if (rule->saved_fp == FP_LOST)
        cursor->fp_address = 0;
    else if (rule->saved_fp != FP_UNCHANGED)
        cursor->fp_address =
            (rule->saved_fp == FP_SAVED_AT_CFA ? frame->cfa : frame->fp) + (uintptr_t)rule->saved_fp_offset;
    cursor->sp = frame->cfa;
    cursor->return_address = load(cursor, frame->cfa - sizeof(uintptr_t));
}

void walk_stack(const struct host_thread *thread, const struct caller *caller, struct walk *walk)
{
    struct cursor cursor = {thread, walk, caller->return_address, caller->stack, caller->frame, caller->frame};
    walk->depth = walk->load_count = 0;
    walk->repeatable = true;
    for (int steps = 0; steps < MAX_WALK_DEPTH; steps++) {
        struct frame frame = {.point = point_at(cursor.return_address), .sp = cursor.sp};
        if (!frame.point)
            return;
        measure_frame(&cursor, &frame);
        if (!add_frame(walk, &frame) || !frame.cfa)
            return;
        step_out(&cursor, &frame);
    }
}

#else

struct cursor {
    struct walk *walk;
    uintptr_t first_return_address; /* 0 once the layer's own frames are behind */
    int steps;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *argument)
{
    struct cursor *cursor = argument;
    struct walk *walk = cursor->walk;
    uintptr_t return_address = _Unwind_GetIP(context);
    if (cursor->first_return_address && return_address != cursor->first_return_address)
        return _URC_NO_REASON;
    cursor->first_return_address = 0;

    /* The unwinder's CFA is that of the frame which it has just left. */
    struct frame frame = {.point = point_at(return_address), .sp = _Unwind_GetCFA(context)};
    if (FRAME_POINTER >= 0)
        frame.fp = _Unwind_GetGR(context, FRAME_POINTER);
    if (walk->depth && !walk->frames[walk->depth - 1].cfa)
        walk->frames[walk->depth - 1].cfa = frame.sp;
    return frame.point && add_frame(walk, &frame) && ++cursor->steps < MAX_WALK_DEPTH ? _URC_NO_REASON
                                                                                      : _URC_END_OF_STACK;
}

void walk_stack(const struct host_thread *thread, const struct caller *caller, struct walk *walk)
{
    (void)thread;
    walk->depth = walk->load_count = 0;
    walk->repeatable = false;
    _Unwind_Backtrace(visit_frame, &(struct cursor){walk, caller->return_address, 0});
}

#endif
