/* Numbers are parameters while there is room, since those cost nothing to read, and no command to send. */
#include "rewrite/inputs.h"

enum { SLOT = 8, FIXED_SLOTS = 2 };

static bool is_memory(const struct twin_input *input)
{
    return input->kind >= TWIN_INPUT_TABLE;
}

static const char *type_of_input(const struct twin_input *input)
{
    if (input->kind == TWIN_INPUT_TABLE)
        return "const __global ulong *";
    return is_memory(input) ? "__global uint *" : "ulong ";
}

/* Drivers differ in how they pack parameters, so this errs on the safe side. */
static size_t free_slots(const struct rewriter *rewriter)
{
    size_t used = 0;
    for (const struct variable *variable = rewriter->kernel->variables; variable; variable = variable->next) {
        if (variable->parameter < 0)
            break;
        bool is_data = is_value(variable->shape) && variable->shape != SHAPE_POINTER;
        size_t alignment = is_data ? (size_t)clang_Type_getAlignOf(variable->type) : SLOT;
        used += -used % (alignment > SLOT ? alignment : SLOT) + (is_data ? size_of(variable->type) : SLOT);
    }
    size_t slots = (used + SLOT - 1) / SLOT + FIXED_SLOTS, room = rewriter->wishes->parameter_bytes / SLOT;
    return room > slots ? room - slots : 0;
}

static size_t count_spilled(struct rewriter *rewriter)
{
    size_t room = free_slots(rewriter), numbers = 0;
    if (rewriter->inputs.count <= room)
        return 0;
    use_input(rewriter, (struct twin_input){.kind = TWIN_INPUT_TABLE});
    for (size_t i = 0; i < rewriter->inputs.count; i++)
        numbers += !is_memory(&rewriter->inputs.items[i]);
    return rewriter->inputs.count - room < numbers ? rewriter->inputs.count - room : numbers;
}

struct input_code place_inputs(struct rewriter *rewriter)
{
    size_t spilled = count_spilled(rewriter), count = rewriter->inputs.count, placed = 0;
    const struct twin_input *inputs = rewriter->inputs.items;
    struct twin_input *ordered = NEW(struct twin_input, count + 1);
    struct text parameters = {0}, statements = {0};
    const char *table = "";
    text_printf(&parameters, "__global uint *focal_results, uint focal_results_at, uint focal_records_at");
    /* Memory comes in the first round, and numbers in the second. */
    for (size_t turn = 0; turn < 2 * count; turn++) {
        size_t i = turn < count ? turn : turn - count;
        if (is_memory(&inputs[i]) != (turn < count))
            continue;
        const char *type = type_of_input(&inputs[i]), *value = format("focal_input%zu", i);
        if (inputs[i].kind == TWIN_INPUT_TABLE)
            table = value;
        if (placed < count - spilled)
            text_printf(&parameters, ", %s%s", type, value);
        else
            value = format("%s[%zu]", table, placed - (count - spilled));
        text_printf(&rewriter->context_members, " %sinput%zu;", type, i);
        text_printf(&statements, "    focal->input%zu = %s;\n", i, value);
        ordered[placed++] = inputs[i];
    }
    if (rewriter->searches)
        text_printf(&statements, "    focal->allocations = %s + %zu;\n", table, spilled);
    rewriter->inputs.items = ordered;
    return (struct input_code){parameters.bytes, text_string(&statements), (uint32_t)spilled};
}
