/* Passes commands, waits and releases on to the batches and to each feature. */
#include "instrument/commands.h"

#include "driver/driver.h"
#include "instrument/batch.h"
#include "instrument/guard/exclusive_use.h"
#include "instrument/guard/padding.h"
#include "instrument/guard/placement.h"
#include "instrument/twin/races/cells.h"
#include "instrument/twin/unwritten/read_back.h"
#include "instrument/twin/unwritten/writes.h"
#include "report/config/options.h"

/* A barrier holds up all that follows it in an out-of-order queue, whatever it waits for. */
void instrument_before_issue(const struct command *command)
{
    if ((command->role == ROLE_BARRIER && !command->queue->order.in_order) ||
        clock_unset_user_event(command->waits).sequence)
        batches_close_unblocked(command->queue);
}

void instrument_before_command(struct command *command)
{
    exclusive_use_enter(command);
    place_accessed_buffers(command);
    if (options.features.kernel_twins) {
        note_writes_before(command);
        fetch_shadow_for_read(command);
    }
    if (command->blocking)
        batches_close(command->queue);
}

static void collect(struct queue *queue)
{
    batches_collect(queue);
    check_fetched_shadows(queue, false);
}

void instrument_after_command(struct command *command)
{
    exclusive_use_leave(command);
    if (options.features.kernel_twins)
        note_writes_after(command);
    if (command->blocking)
        collect(command->queue);
}

void instrument_before_wait(struct queue *queue)
{
    if (options.features.hidden_commands)
        batches_close(queue);
}

void instrument_after_wait(struct queue *queue)
{
    if (options.features.hidden_commands)
        collect(queue);
}

void instrument_after_poll(struct queue *queue)
{
    if (queue && !callback_subject) {
        instrument_before_wait(queue);
        instrument_after_wait(queue);
    }
}

static void end_queue(struct queue *queue)
{
    batches_end_queue(queue);
    check_fetched_shadows(queue, true);
    race_cells_trim(queue);
}

void instrument_last_release(struct object *object)
{
    if (object->kind == OBJECT_MEMORY)
        release_padding((struct memory *)object);
    else if (object->kind == OBJECT_QUEUE)
        end_queue((struct queue *)object);
    else if (object->kind == OBJECT_CONTEXT)
        batches_end_context((struct context *)object);
}

void instrument_exit(void)
{
    if (options.features.hidden_commands)
        batches_end_process();
}
