#pragma once

#include "objects/memory.h"
#include "objects/signature.h"

enum argument_state {
    ARGUMENT_UNSET,
    ARGUMENT_REJECTED, /* never set, after an attempt that has had its finding */
    ARGUMENT_SET,
};

/* Level full: how threads that share the kernel have treated one argument. */
struct turns {
    unsigned setter, victim; /* threads; the victim's value was replaced before it was used */
    bool is_used, thief_has_launched;
    uint64_t value, victims_value; /* hashes */
    const struct site *victims_site;
};

struct argument {
    _Atomic(enum argument_state) state;
    _Atomic(struct object *) object; /* held */
    _Atomic size_t amount;           /* the bytes of local memory, or the offset into an SVM allocation */
    _Atomic(const struct site *) site;
};

struct kernel {
    struct object object;
    struct signature *signature;
    struct argument *arguments;
    struct turns *turns; /* under the lock */
    atomic_bool is_being_set;
};

/* A kernel whose signature is not known has no record, like an object that the layer did not see created. */
struct kernel *kernel_add(cl_kernel handle, struct program *program, const char *api, const struct site *site);
struct kernel *kernel_add_clone(cl_kernel handle, const struct kernel *original, const char *api,
                                const struct site *site);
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

/* How the kernel may use the memory given for a parameter. */
enum use parameter_use(const struct parameter *parameter, const struct memory *memory);
