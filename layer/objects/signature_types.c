/* Resolves the types of a program's parameters that are not built in, with one probe for all of them. */
#include "objects/signature.h"

#include "base/allocate.h"
#include "driver/driver.h"
#include "report/config/options.h"
#include "source/source_text.h"

#include <string.h>

/* The entries that this thread is resolving, and the questions that they come down to. */
struct batch {
    struct claim {
        struct signature_entry *entry;
        size_t question;
    } * claims;
    struct type_question *questions;
    size_t claim_count, question_count;
};

static void learn_all_signatures(struct program *program)
{
    cl_program handle = LOAD(program->object.handle);
    cl_uint count = 0;
    if (!object_is_referenced(&program->object) || driver.clCreateKernelsInProgram(handle, 0, NULL, &count) ||
        count < 2)
        return;
    cl_kernel *kernels = allocate(count, sizeof(cl_kernel));
    if (kernels && driver.clCreateKernelsInProgram(handle, count, kernels, NULL) == CL_SUCCESS) {
        for (cl_uint i = 0; i < count; i++) {
            signature_learn(program, kernels[i]);
            driver.clReleaseKernel(kernels[i]);
        }
    }
    free(kernels);
}

/* The unit count if it is not clear. */
static size_t unit_defining(const struct program *program, const char *kernel)
{
    size_t found = program->unit_count;
    for (size_t unit = 0; program->unit_count > 1 && unit < program->unit_count; unit++) {
        if (!find_function_body(program->units[unit].source, kernel))
            continue;
        if (found < program->unit_count)
            return program->unit_count;
        found = unit;
    }
    return program->unit_count == 1 ? 0 : found;
}

static int compare_questions(const void *left, const void *right)
{
    const struct type_question *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : a->kind != b->kind ? (int)a->kind - (int)b->kind : (int)a->unit - (int)b->unit;
}

static void claim_entries(struct batch *batch, struct signature *signature)
{
    size_t unit = unit_defining(signature->program, signature->name);
    for (cl_uint i = 0; i < signature->count; i++) {
        struct signature_entry *entry = &signature->entries[i];
        enum resolution expected = TYPE_UNRESOLVED;
        if (!atomic_compare_exchange_strong(&entry->resolution, &expected, TYPE_BEING_RESOLVED))
            continue;
        struct type_question question = {entry->parameter.type_name, entry->parameter.kind, unit, {0}};
        size_t index = 0;
        while (index < batch->question_count && compare_questions(&batch->questions[index], &question) != 0)
            index++;
        if (index == batch->question_count)
            batch->questions[batch->question_count++] = question;
        batch->claims[batch->claim_count++] = (struct claim){entry, index};
    }
}

static void ask(const struct signature *signature, struct batch *batch)
{
    const struct program *program = signature->program;
    const struct context *context = program->object.context;
    if (!signature->limits_count || memory_ran_out())
        return;
    struct probe probe = {.api = &driver,
                          .context = LOAD(context->object.handle),
                          .device = LOAD(signature->limits[0].device->object.handle),
                          .units = program->units,
                          .unit_count = program->unit_count,
                          .is_linked = program->source == PROGRAM_LINKED,
                          .link_needs_option = context->platform->quirks.link_needs_argument_info,
                          .use_cache = options.cache};
    probe_types(&probe, batch->questions, batch->question_count);
}

static void resolve_batch(const struct signature *wanted, struct signature *all, struct batch *batch)
{
    for (struct signature *each = all; each; each = each->next)
        claim_entries(batch, each);
    if (batch->question_count)
        ask(wanted, batch);
    for (size_t i = 0; i < batch->claim_count; i++) {
        batch->claims[i].entry->type = batch->questions[batch->claims[i].question].answer;
        batch->claims[i].entry->resolution = TYPE_RESOLVED;
    }
}

static bool has_unresolved(const struct signature *signature)
{
    for (cl_uint i = 0; i < signature->count; i++) {
        if (signature->entries[i].resolution == TYPE_UNRESOLVED)
            return true;
    }
    return false;
}

void signature_resolve_types(struct signature *signature)
{
    /* A build that blocks is undefined in a callback. */
    if (callback_subject || !has_unresolved(signature))
        return;
    learn_all_signatures(signature->program);
    struct signature *all = signature->program->signatures;
    size_t most = 0;
    for (const struct signature *each = all; each; each = each->next)
        most += each->count;

    struct batch batch = {allocate(most, sizeof *batch.claims), allocate(most, sizeof *batch.questions), 0, 0};
    if (batch.claims && batch.questions)
        resolve_batch(signature, all, &batch);
    free(batch.claims);
    free(batch.questions);
}
