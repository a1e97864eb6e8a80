/* Checks a launch against the way in which its kernel uses its parameters and its ids. */
#include "validate/footprint/use.h"
#include "report/config/options.h"

#include "base/text.h"
#include "validate/api/handle.h"
#include "validate/footprint/access.h"
#include "validate/footprint/describe.h"
#include "validate/launch/argument.h"

static COLD void report_wrong_direction(struct command *command, const struct access *access,
                                        const struct body_access *made)
{
    const struct signature *signature = command->launched->signature;
    struct finding *finding = finding_open_for_argument(
        &command->call, made->is_write ? RULE_MEMORY_READ_ONLY_WRITTEN : RULE_ARG_WRITE_ONLY_INPUT, command->kernel,
        access->parameter->index);
    finding_message(finding, "kernel '%s' %s %s, which was created with %s", command->kernel, access_verb(made),
                    access_name(access).text, made->is_write ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
    relate_access(finding, signature, made, "it is %s here", made->is_write ? "written" : "read");
    relate_object(finding, &access->memory->object);
    if (!made->is_write && access->use != USE_READ)
        finding_help(finding, "the kernel both reads and writes it, so create it with CL_MEM_READ_WRITE");
    finding_close(finding);
}

static COLD void check_declared_input(struct command *command, const struct access *input)
{
    /* Programs pass their output again for an optional input that the kernel leaves alone. */
    FOR_EACH_ACCESS (access, command) {
        if (access->memory == input->memory && access->use != USE_READ)
            return;
    }
    struct finding *finding = finding_about_parameter(&command->call, RULE_ARG_WRITE_ONLY_INPUT, input->parameter);
    finding_message(finding, " can only be read, but the %s was created with CL_MEM_WRITE_ONLY",
                    memory_name(input->memory));
    relate_object(finding, &input->memory->object);
    finding_close(finding);
}

static void check_direction(struct command *command, const struct access *access)
{
    const struct parameter_footprint *footprint = footprint_of_access(command, access);
    bool is_read_only = access->memory->flags & CL_MEM_READ_ONLY;
    const struct body_access *wrong = !footprint     ? NULL
                                      : is_read_only ? footprint->writes.certain
                                                     : footprint->reads.certain;
    bool is_left_to_twin = is_read_only && command->has_twin && !options.disable[RULE_KERNEL_READ_ONLY_WRITTEN];
    if (wrong && !is_left_to_twin)
        report_wrong_direction(command, access, wrong);
    else if (!is_read_only && access->use == USE_READ && !command->launched->signature->facts)
        check_declared_input(command, access);
}

static bool certainly_meet(const struct access *a, const struct traffic *of_a, const struct access *b,
                           const struct traffic *of_b)
{
    for (size_t i = 0; i < of_a->count; i++) {
        for (size_t j = 0; j < of_b->count; j++) {
            struct region first = region_of_access(a, &of_a->regions[i]),
                          second = region_of_access(b, &of_b->regions[j]);
            if (regions_certainly_meet(&first, &second))
                return true;
        }
    }
    return false;
}

/* Each pointer may have a part of the memory to itself. */
static COLD void check_restrict_pair(struct command *command, const struct access *writer, const struct access *other)
{
    const struct parameter_footprint *written = footprint_of_access(command, writer);
    const struct parameter_footprint *used = footprint_of_access(command, other);
    const struct traffic *met = certainly_meet(writer, &written->writes, other, &used->reads)    ? &used->reads
                                : certainly_meet(writer, &written->writes, other, &used->writes) ? &used->writes
                                                                                                 : NULL;
    struct finding *finding =
        met ? finding_about_parameter(&command->call, RULE_ARG_RESTRICT, writer->parameter) : NULL;
    if (!finding)
        return;
    const struct signature *signature = command->launched->signature;
    finding_message(finding,
                    " and argument %u '%s' are both restrict, but the kernel writes bytes through one that it "
                    "%s through the other",
                    other->parameter->index, other->parameter->name, access_verb(met->certain));
    relate_access(finding, signature, written->writes.certain, "'%s' is written here", writer->parameter->name);
    relate_access(finding, signature, met->certain, "'%s' is used here", other->parameter->name);
    relate_object(finding, &writer->memory->root->object);
    finding_close(finding);
}

static bool is_restrict(const struct access *access)
{
    return access->parameter->qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT;
}

void check_parameter_use(struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        if ((access->memory->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) && !memory_is_image(access->memory))
            check_direction(command, access);
        if (!command->footprint || access->use == USE_READ || !is_restrict(access))
            continue;
        FOR_EACH_ACCESS (other, command) {
            if (other != access && other->memory->root == access->memory->root && is_restrict(other))
                check_restrict_pair(command, access, other);
        }
    }
}

static bool writes_anything(const struct command *command)
{
    FOR_EACH_ACCESS (access, command) {
        if (access->use != USE_READ)
            return true;
    }
    return false;
}

static COLD void report_unused_dimension(struct command *command, const struct launch *launch, cl_uint dimension)
{
    struct finding *finding = finding_open_for_kernel(&command->call, RULE_LAUNCH_UNUSED_DIMENSION, command->kernel);
    finding_message(finding,
                    "kernel '%s' is launched with a global size of %s, but never asks for its id in dimension %u, so "
                    "it does the same work %zu times",
                    command->kernel, extent_name(launch->global, launch->dimensions).text, dimension,
                    launch->global[dimension]);
    if (signature_body(launch->kernel->signature)->known_dimensions == 1)
        finding_help(finding, "launch it in one dimension, with a global size of %zu, or use get_global_id(%u) in it",
                     size_product(launch->global, launch->dimensions), dimension);
    finding_close(finding);
}

static COLD void report_missing_dimension(struct command *command, const struct launch *launch, unsigned missing)
{
    struct finding *finding = finding_open_for_kernel(&command->call, RULE_LAUNCH_MISSING_DIMENSION, command->kernel);
    finding_message(
        finding,
        "kernel '%s' is launched in %u dimension%s, but asks for its id in dimension %d, which is then always 0",
        command->kernel, launch->dimensions, plural(launch->dimensions), __builtin_ctz(missing));
    finding_close(finding);
}

void check_dimensions(struct command *command, const struct launch *launch, const struct kernel_body *body)
{
    unsigned missing = (unsigned)body->indexed_dimensions >> launch->dimensions << launch->dimensions;
    if (UNLIKELY(missing))
        report_missing_dimension(command, launch, missing);
    if (launch->dimensions == 1 || !body->indexed_dimensions || body->may_count_items)
        return;
    for (cl_uint i = 0; i < launch->dimensions; i++) {
        if (UNLIKELY(launch->global[i] > 1 && !(body->known_dimensions >> i & 1)) && writes_anything(command)) {
            report_unused_dimension(command, launch, i);
            return;
        }
    }
}
