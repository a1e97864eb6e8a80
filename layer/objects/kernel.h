/* Kernel objects, and the arguments that have been set on them. */
#pragma once

#include "objects/footprint_cache.h"
#include "objects/memory.h"
#include "objects/signature.h"

#include <string.h>

enum argument_state {
    ARGUMENT_UNSET,
    ARGUMENT_REJECTED, /* never set, after an attempt that has had its finding */
    ARGUMENT_SET,
};

/* Level full: how threads that share the kernel have treated one argument. */
struct argument_threads {
    unsigned setter, replaced_thread; /* threads; the second had its value replaced before it was used */
    bool is_used, replacer_has_launched;
    uint64_t value, replaced_value; /* hashes */
    const struct site *replaced_site;
};

/* How an argument was given. */
enum argument_form {
    FORM_UNKNOWN,         /* the value could not be stored */
    FORM_BYTES,           /* by clSetKernelArg: a value or a handle */
    FORM_NULL,            /* by clSetKernelArg with NULL and a size: local memory, or no buffer */
    FORM_SVM_POINTER,     /* by clSetKernelArgSVMPointer; the value is the pointer */
    FORM_USM_POINTER,     /* the same by clSetKernelArgMemPointerINTEL, */
    FORM_ARM_SVM_POINTER, /* by clSetKernelArgSVMPointerARM, */
    FORM_DEVICE_ADDRESS,  /* and by clSetKernelArgDevicePointerEXT */
};

struct argument {
    _Atomic(enum argument_state) state;
    _Atomic(struct object *) object; /* held */
    _Atomic size_t amount;           /* the bytes of local memory, or the offset into an SVM allocation */
    _Atomic(const struct site *) site;

    _Atomic(enum argument_form) form;
    _Atomic size_t size;          /* of the value */
    _Atomic uint64_t small_value; /* its bytes, if they fit */
    unsigned char *large_value;   /* otherwise; under the kernel's lock */
};

struct kernel {
    struct object object;
    struct signature *signature;
    struct argument *arguments;
    struct argument_threads *argument_threads; /* under the lock */
    struct cached_footprint *last_footprint;   /* likewise */
    atomic_bool is_being_set;
};

/* A kernel whose signature is not known has no record, like an object that the layer did not see created. */
struct kernel *kernel_add(cl_kernel handle, struct program *program, const char *api, const struct site *site);
struct kernel *kernel_add_clone(cl_kernel handle, struct kernel *original, const char *api, const struct site *site);
void kernel_dispose(struct object *object);

static inline void argument_set(struct argument *argument, struct object *object, size_t amount,
                                const struct site *site)
{
    if (LOAD(argument->object) != object) {
        object_hold(object);
        object_drop(atomic_exchange(&argument->object, object));
    }
    STORE(argument->amount, amount);
    STORE(argument->site, site);
    STORE(argument->state, ARGUMENT_SET);
}

void kernel_store_unusual_value(struct kernel *kernel, cl_uint index, enum argument_form form, const void *value,
                                size_t size);

/* Remembers what an argument was set to. */
static inline void kernel_store_value(struct kernel *kernel, cl_uint index, enum argument_form form, const void *value,
                                      size_t size)
{
    struct argument *argument = &kernel->arguments[index];
    uint64_t bytes = 0;
    if (value && size == sizeof(uint64_t)) {
        memcpy(&bytes, value, sizeof(uint64_t));
    } else if (value && size == sizeof(uint32_t)) {
        memcpy(&bytes, value, sizeof(uint32_t));
    } else {
        kernel_store_unusual_value(kernel, index, form, value, size);
        return;
    }
    STORE(argument->small_value, bytes);
    STORE(argument->size, size);
    STORE(argument->form, form);
}

/* Copies a part of an argument's value. Returns false if that part is not known. May take the kernel's lock. */
bool kernel_load_value(struct kernel *kernel, cl_uint index, size_t offset, size_t size, void *destination);

/* How the kernel may use the memory given for a parameter. */
enum use parameter_use(const struct parameter *parameter, const struct memory *memory);

/* The buffer, image or allocation that an argument is set to, or NULL. */
static inline struct memory *argument_memory(const struct argument *argument)
{
    struct object *object = LOAD(argument->object);
    return object && (object->kind == OBJECT_MEMORY || object->kind == OBJECT_SVM) ? (struct memory *)object : NULL;
}

/* The same, or the SVM allocation behind a buffer if another argument has a part of it too. All its parts share its
 * addresses, so a kernel may go from one into the next, as the conformance suite does. */
struct memory *kernel_reached_memory(const struct kernel *kernel, cl_uint index);
