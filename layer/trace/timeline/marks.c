/* Pairs findings with commands. A finding may come before its command has run, or a little after. */
#include "trace/timeline/marks.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "call/entry.h"
#include "trace/observe.h"

#include <pthread.h>
#include <string.h>

enum { REMEMBERED_COMMANDS = 4096, MAX_WAITING_MARKS = 256 };

static struct placed_command {
    struct command_key key;
    struct spot spot;
} placed[REMEMBERED_COMMANDS]; /* the latest, in a ring */
static size_t placed_count;

/* Those whose command is refused wait for ever, so the oldest gives way. */
static struct waiting_mark {
    struct command_key wanted;
    char *members;
} waiting[MAX_WAITING_MARKS];
static size_t waiting_count;

/* The tracks are the parent's. */
static void start_afresh(void)
{
    placed_count = 0;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    pthread_atfork(NULL, NULL, start_afresh);
}

/* Without a stamp, any command from that line will do that was not enqueued earlier. */
static bool matches(const struct command_key *command, const struct command_key *wanted)
{
    if (wanted->stamp.sequence)
        return command->stamp.sequence == wanted->stamp.sequence && command->stamp.tick == wanted->stamp.tick;
    return command->origin.site == wanted->origin.site && command->enqueued >= wanted->enqueued &&
           (!wanted->origin.kernel || command->origin.kernel == wanted->origin.kernel);
}

static void remove_waiting(size_t index)
{
    free(waiting[index].members);
    memmove(&waiting[index], &waiting[index + 1], (--waiting_count - index) * sizeof *waiting);
}

/* Returns whether the command had its place already. */
static bool mark_placed(const struct command_key *wanted, const char *members)
{
    for (size_t age = 1; age <= size_min(placed_count, REMEMBERED_COMMANDS); age++) {
        const struct placed_command *command = &placed[(placed_count - age) % REMEMBERED_COMMANDS];
        if (matches(&command->key, wanted)) {
            writer_add_mark(members, command->spot);
            return true;
        }
    }
    return false;
}

static void mark(struct command_key wanted, const char *members, bool may_be_to_come)
{
    char *copy = mark_placed(&wanted, members) || !may_be_to_come ? NULL : duplicate(members, strlen(members) + 1);
    if (copy && waiting_count == MAX_WAITING_MARKS)
        remove_waiting(0);
    if (copy)
        waiting[waiting_count++] = (struct waiting_mark){wanted, copy};
}

void marks_add(const struct observed_finding *finding, const char *members)
{
    for (size_t i = 0; i < finding->command_count; i++)
        mark((struct command_key){.stamp = finding->commands[i]}, members, true);
    if (finding->command_count || !finding->origin.site)
        return;
    const struct observation *current = current_observation;
    if (current && current->call->site == finding->origin.site)
        mark((struct command_key){finding->origin, .enqueued = current->start}, members,
             current->call->row->form == ENTRY_FORM_COMMAND);
    else
        mark((struct command_key){finding->origin, .enqueued = INT64_MIN}, members, finding->origin.kernel);
}

void marks_place_command(const struct command_key *command, struct spot spot)
{
    placed[placed_count++ % REMEMBERED_COMMANDS] = (struct placed_command){*command, spot};
    for (size_t i = waiting_count; i-- > 0;) {
        if (matches(command, &waiting[i].wanted)) {
            writer_add_mark(waiting[i].members, spot);
            remove_waiting(i);
        }
    }
}
