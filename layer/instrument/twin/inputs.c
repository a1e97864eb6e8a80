/* Works out each input of source/twin_contract.h for one launch. */
#include "instrument/twin/inputs.h"

#include "base/allocate.h"
#include "base/sizes.h"
#include "driver/driver.h"
#include "instrument/batch.h"
#include "instrument/twin/allocations.h"

static bool is_local(const struct kernel *kernel, cl_uint index)
{
    enum parameter_kind kind = kernel->signature->entries[index].parameter.kind;
    return LOAD(kernel->arguments[index].form) == FORM_NULL && (kind == PARAMETER_LOCAL || kind == PARAMETER_UNKNOWN);
}

static struct reached_memory describe_memory(const struct memory *memory, size_t before)
{
    uintptr_t address = memory->object.kind == OBJECT_SVM ? (uintptr_t)LOAD(memory->object.handle) : 0;
    return (struct reached_memory){.noun = memory_name(memory),
                                   .site = memory->object.created,
                                   .size = memory_size_in_use(memory),
                                   .before = before,
                                   .address = address};
}

static struct reached_memory describe_argument(const struct kernel *kernel, cl_uint index)
{
    const struct argument *argument = &kernel->arguments[index];
    const struct memory *memory = kernel_reached_memory(kernel, index);
    if (memory && memory->size < TWIN_UNKNOWN_SIZE)
        return describe_memory(memory, argument_memory(argument)->offset - memory->offset + LOAD(argument->amount));
    struct reached_memory reached = {.site = LOAD(argument->site)};
    if (is_local(kernel, index)) {
        reached.size = LOAD(argument->size);
    } else if (LOAD(argument->small_value)) {
        reached.size = TWIN_UNKNOWN_SIZE;
        reached.before = TWIN_UNKNOWN_SIZE / 2;
    }
    return reached;
}

static bool has_table(const struct twin_description *description)
{
    for (uint32_t i = 0; i < description->header->input_count; i++) {
        if (description->inputs[i].kind == TWIN_INPUT_TABLE)
            return true;
    }
    return false;
}

struct twin_launch *twin_launch_create(const struct twin *twin, const struct kernel *original)
{
    struct allocation_list allocations = {0};
    if (has_table(&twin->description))
        allocations = reachable_allocations(original);
    cl_uint count = original->signature->count;
    struct twin_launch *launch = allocate(1, sizeof *launch + (count + allocations.count) * sizeof *launch->memory);
    for (cl_uint i = 0; launch && i < count; i++)
        launch->memory[i] = describe_argument(original, i);
    for (size_t i = 0; launch && i < allocations.count; i++)
        launch->memory[count + launch->allocation_count++] = describe_memory(allocations.items[i], 0);
    allocation_list_free(&allocations);
    return launch;
}

size_t twin_local_bytes(const struct twin_launch *launch, const struct kernel *original)
{
    return size_add(launch->twin->local_memory, local_argument_bytes(original));
}

static cl_ulong describe_sampler(const struct argument *argument)
{
    const struct object *object = LOAD(argument->object);
    cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
    cl_bool is_normalized = CL_FALSE;
    if (object && object->kind == OBJECT_SAMPLER) {
        (void)QUERY(addressing, driver.clGetSamplerInfo, LOAD(object->handle), CL_SAMPLER_ADDRESSING_MODE);
        (void)QUERY(is_normalized, driver.clGetSamplerInfo, LOAD(object->handle), CL_SAMPLER_NORMALIZED_COORDS);
    }
    return (addressing == CL_ADDRESS_NONE ? TWIN_SAMPLER_ADDRESS_NONE : 0U) |
           (is_normalized ? TWIN_SAMPLER_NORMALIZED : 0U);
}

static cl_ulong number_of(const struct twin_launch *launch, const struct twin_input *input,
                          const struct kernel *original)
{
    if (input->kind == TWIN_INPUT_RACE_LAUNCH)
        return launch->race_launch;
    const struct argument *argument = &original->arguments[input->parameter];
    const struct memory *memory = argument_memory(argument);
    const struct reached_memory *reached = &launch->memory[input->parameter];
    bool is_read_only = memory && (memory->flags & CL_MEM_READ_ONLY);
    switch (input->kind) {
    case TWIN_INPUT_READABLE:
        return twin_plain_count(input, reached->size, reached->before);
    case TWIN_INPUT_WRITABLE:
        return is_read_only ? 0 : twin_plain_count(input, reached->size, reached->before);
    case TWIN_INPUT_SIZE:
        return reached->size;
    case TWIN_INPUT_BEFORE:
        return reached->before;
    case TWIN_INPUT_READ_ONLY:
        return is_read_only;
    case TWIN_INPUT_SAMPLER:
        return describe_sampler(argument);
    case TWIN_INPUT_IMAGE_WIDTH:
        return memory && memory->image ? memory->image->extent[0] : CL_UINT_MAX;
    case TWIN_INPUT_RACE_FIRST_CELL:
        return reached->first_cell;
    case TWIN_INPUT_LOCAL_SHADOW:
        return reached->local_shadow;
    case TWIN_INPUT_ORIGIN:
        return memory ? kernel_reached_memory(original, input->parameter)->offset : 0;
    default:
        return 0;
    }
}

static cl_int prepare_table(const struct twin_launch *launch, struct twin_kernel *kernel, const struct kernel *original)
{
    const struct twin_description *description = &launch->twin->description;
    const struct twin_header *header = description->header;
    cl_ulong *words = allocate(header->spilled_count + 1 + 2 * launch->allocation_count, sizeof *words);
    if (!words)
        return CL_OUT_OF_HOST_MEMORY;
    size_t length = 0;
    for (uint32_t i = header->input_count - header->spilled_count; i < header->input_count; i++)
        words[length++] = number_of(launch, &description->inputs[i], original);
    words[length++] = launch->allocation_count;
    for (size_t i = 0; i < launch->allocation_count; i++) {
        words[length++] = launch->memory[header->parameter_count + i].address;
        words[length++] = launch->memory[header->parameter_count + i].size;
    }
    return twin_kernel_set_table(kernel, words, length);
}

static cl_int set_input(const struct twin_launch *launch, struct twin_kernel *kernel, const struct kernel *original,
                        const struct twin_input *input, cl_uint index)
{
    switch (input->kind) {
    case TWIN_INPUT_TABLE: {
        cl_int status = prepare_table(launch, kernel, original);
        return status ? status : driver.clSetKernelArg(kernel->handle, index, sizeof(cl_mem), &kernel->table);
    }
    case TWIN_INPUT_RACE_CELLS:
        return driver.clSetKernelArg(kernel->handle, index, sizeof(cl_mem),
                                     launch->races.buffer ? &launch->races.buffer : NULL);
    case TWIN_INPUT_SHADOW: {
        const cl_mem *shadow = &launch->memory[input->parameter].shadow;
        return driver.clSetKernelArg(kernel->handle, index, sizeof(cl_mem), *shadow ? shadow : NULL);
    }
    default:
        return driver.clSetKernelArg(kernel->handle, index, sizeof(cl_ulong),
                                     &(cl_ulong){number_of(launch, input, original)});
    }
}

cl_int twin_set_inputs(const struct twin_launch *launch, struct twin_kernel *kernel, const struct kernel *original)
{
    const struct twin_description *description = &launch->twin->description;
    const struct check *check = &launch->check;
    const cl_uint words[] = {(cl_uint)(check->results_offset / sizeof(cl_uint)),
                             (cl_uint)(check->scratch_offset / sizeof(cl_uint))};
    cl_uint index = description->header->parameter_count;
    cl_int status = driver.clSetKernelArg(kernel->handle, index++, sizeof(cl_mem), &check->batch->buffer);
    for (size_t i = 0; status == CL_SUCCESS && i < LENGTH(words); i++)
        status = driver.clSetKernelArg(kernel->handle, index++, sizeof words[i], &words[i]);
    uint32_t count = description->header->input_count - description->header->spilled_count;
    for (uint32_t i = 0; status == CL_SUCCESS && i < count; i++)
        status = set_input(launch, kernel, original, &description->inputs[i], index++);
    return status;
}
