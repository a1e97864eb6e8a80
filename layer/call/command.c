/* The list of the memory that a command touches. */
#include "call/command.h"

#include "base/allocate.h"

#include <stdio.h>
#include <string.h>

static bool make_room(struct command *command)
{
    bool is_inline = command->accesses == command->few_accesses;
    struct access *accesses = reserve(is_inline ? NULL : command->accesses, &command->access_capacity,
                                      command->access_count + 1, sizeof *accesses);
    if (accesses && is_inline)
        memcpy(accesses, command->few_accesses, sizeof command->few_accesses);
    command->accesses = accesses ? accesses : command->accesses;
    return accesses;
}

struct access *command_add_access(struct command *command, struct memory *memory, struct box box, enum use use)
{
    if (UNLIKELY(command->access_count == command->access_capacity) && !make_room(command))
        return NULL;
    box.offset += memory->offset;
    struct access *access = &command->accesses[command->access_count++];
    *access = (struct access){.memory = memory, .box = box, .use = use};
    return access;
}

struct name access_name(const struct access *access)
{
    struct name name;
    const struct parameter *parameter = access->parameter;
    int length = snprintf(name.text, sizeof name.text, "the %s", memory_name(access->memory));
    if (parameter)
        snprintf(name.text + length, sizeof name.text - (size_t)length,
                 *parameter->name ? " of argument %u '%s'" : " of argument %u%s", parameter->index, parameter->name);
    return name;
}
