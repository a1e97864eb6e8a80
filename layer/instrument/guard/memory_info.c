/* Gives the answers that the application's memory would have without its padding. */
#include "instrument/guard/memory_info.h"

#include "driver/driver.h"
#include "instrument/guard/guard.h"
#include "validate/api/memory_flags.h"

#include <string.h>

bool is_asked_of_outer_buffer(cl_mem_info name)
{
    return name == CL_MEM_FLAGS || name == CL_MEM_PROPERTIES || name == CL_MEM_OFFSET ||
           name == CL_MEM_ASSOCIATED_MEMOBJECT;
}

/* The application's memory for an answer need not be aligned. */
#define CORRECT(type, value, expression)       \
    do {                                       \
        type answer;                           \
        memcpy(&answer, value, sizeof answer); \
        answer = (expression);                 \
        memcpy(value, &answer, sizeof answer); \
    } while (0)

static cl_uint ask_outer(const struct guard *guard, cl_mem_info name)
{
    cl_uint count = 0;
    (void)QUERY(count, driver.clGetMemObjectInfo, guard->outer, name);
    return count;
}

/* On drivers that count sub-buffers, those of the application have gone to the outer buffer. */
static cl_uint references_to_outer(const struct guard *guard)
{
    cl_uint count = ask_outer(guard, CL_MEM_REFERENCE_COUNT);
    return count > guard->outer_references ? count - guard->outer_references : 0;
}

static cl_mem_flags flags_as_given(const struct memory *root, cl_mem_flags answer)
{
    if (!(answer & guard_of(root)->added_flags))
        return answer;
    return (answer & ~(cl_mem_flags)HOST_POINTER) | (root->flags & HOST_POINTER);
}

void correct_memory_info(const struct memory *memory, cl_mem_info name, void *value)
{
    const struct guard *guard = guard_of(memory->root);
    bool is_rebased = guard->outer && memory_is_sub_buffer(memory);
    if (name == CL_MEM_FLAGS)
        CORRECT(cl_mem_flags, value, flags_as_given(memory->root, answer));
    else if (name == CL_MEM_HOST_PTR && guard->added_flags)
        CORRECT(void *, value, NULL);
    else if (name == CL_MEM_USES_SVM_POINTER && guard->svm_block && memory->type == CL_MEM_OBJECT_BUFFER)
        CORRECT(cl_bool, value, CL_TRUE);
    else if (name == CL_MEM_OFFSET && is_rebased)
        CORRECT(size_t, value, memory->offset);
    else if ((name == CL_MEM_ASSOCIATED_MEMOBJECT || name == CL_IMAGE_BUFFER) && guard->outer)
        CORRECT(cl_mem, value, answer == guard->outer ? guard->inner : answer);
    else if (name == CL_MEM_REFERENCE_COUNT && guard->outer && memory == memory->root)
        CORRECT(cl_uint, value, answer - 1 + references_to_outer(guard));
    else if (name == CL_MEM_MAP_COUNT && guard->outer && memory == memory->root)
        CORRECT(cl_uint, value, answer ? answer : ask_outer(guard, name));
}
