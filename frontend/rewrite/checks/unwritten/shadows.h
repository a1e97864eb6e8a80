/* Gives buffers, local memory and private variables their shadows, and writes the calls that read and change them. */
#pragma once

#include "rewrite/checks/tags.h"

struct shadows {
    const struct tags *tags;
    bool is_present[SPACE_GENERIC]; /* some memory of that space has a shadow */
    bool copies_to_buffer;
    const char **names; /* of private shadows, by the variable's number */
    uint32_t *offsets;  /* of local variables' shadows, likewise */
    uint32_t local_bytes;
};

struct shadows plan_shadows(const struct tags *tags);

/* For the pass's hooks of like names. */
void enter_shadows(const struct shadows *shadows);
void describe_shadow(const struct shadows *shadows, struct variable *variable, bool is_argument, const char *bounds);
void finish_shadows(const struct shadows *shadows);

/* A statement that makes the variable unwritten, if it has a private shadow. */
void put_new_shadow(const struct shadows *shadows, const struct variable *variable);

bool may_have_shadow(const struct shadows *shadows, const struct access *access);

/* An expression for the tag of what the access reads, and statements for one that writes a value with a tag. */
const char *load_of_shadow(struct rewriter *rewriter, const struct operation *operation, const struct access *access);
void put_store_to_shadow(struct rewriter *rewriter, const struct operation *operation, const struct access *access,
                         const char *tag);
