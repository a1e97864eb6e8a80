/* The probe is the preprocessed source, followed by typedefs that compile only if the size and the offsets are right.
 */
#include "source/layout_probe.h"

#include "base/own_stack.h"
#include "driver/driver.h"
#include "host/heap/heap.h"
#include "source/translate.h"

#include <fenv.h>

struct probe {
    const struct signature *signature;
    const struct parameter_facts *parameter;
    bool is_confirmed;
};

static struct text write_probe(const struct probe *probe)
{
    bool failed = false;
    struct wire unit = translation_unit(probe->signature->translation, &failed);
    const struct type_facts *type = probe->parameter->type;
    const char *name = probe->parameter->type_name;
    struct text source = {0};
    text_printf(&source, "%s\ntypedef char focal_size[sizeof(%s) == %zu ? 1 : -1];\n", wire_string(&unit), name,
                type->size);
    for (size_t i = 0; i < type->count; i++) {
        if (*type->members[i].name)
            text_printf(&source, "typedef char focal_%zu[__builtin_offsetof(%s, %s) == %zu ? 1 : -1];\n", i, name,
                        type->members[i].name, type->members[i].offset);
    }
    return source;
}

static void run_probe(void *argument)
{
    struct probe *probe = argument;
    const struct context *context = probe->signature->program->object.context;
    const struct device *device = probe->signature->limits->device;
    fenv_t environment; /* compilers compute with floating point, and the application may trap that */
    feholdexcept(&environment);
    struct compiler compiler = compiler_of(context, device, probe->signature->translation->options);
    struct text source = write_probe(probe);
    const char *text = source.bytes;
    cl_device_id handle = LOAD(device->object.handle);
    cl_program program =
        source.truncated ? NULL : driver.clCreateProgramWithSource(LOAD(context->object.handle), 1, &text, NULL, NULL);
    if (program) {
        cl_int status = context->platform->version >= 120
                            ? driver.clCompileProgram(program, 1, &handle, compiler.options, 0, NULL, NULL, NULL, NULL)
                            : driver.clBuildProgram(program, 1, &handle, compiler.options, NULL, NULL);
        probe->is_confirmed = status == CL_SUCCESS;
        driver.clReleaseProgram(program);
    }
    text_free(&source);
    fesetenv(&environment);
}

bool driver_confirms_layout(const struct signature *signature, cl_uint index)
{
    struct probe probe = {signature, &signature->facts->parameters[index], false};
    /* A build that blocks is undefined in a callback. */
    if (!signature->limits_count || callback_subject)
        return false;
    heap_pause(true);
    run_on_own_stack(run_probe, &probe);
    heap_pause(false);
    return probe.is_confirmed;
}
