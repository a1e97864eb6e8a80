/* Lets a pass keep a tag beside each number, as it goes through variables, calls and choices. What memory and
 * arithmetic do to a tag is the pass's business. A value that cannot be followed has no tag. */
#pragma once

#include "rewrite/pass.h"

struct tags;

struct tag_rules {
    const char *type; /* of a tag, which is 0 where there is none */
    bool (*follows)(CXType type);

    /* Whether the node may have a tag even if none of its operands has. */
    bool (*is_source)(const struct tags *tags, const struct node *node);

    /* As tag_of(), for a node that does more than pass a value on. */
    const char *(*derive)(struct tags *tags, struct node *node);
};

struct tags {
    struct rewriter *rewriter;
    const struct tag_rules *rules;
    bool *is_plain;           /* by the variable's number: a private number that only changes as a whole, by name */
    const char **of_variable; /* likewise; NULL unless it is plain and may get a tag */
    const char **of_result;   /* by the function's number */
    struct node_note **notes;
};

/* In two steps, so that `is_source` may depend on which variables are plain. */
struct tags find_plain_variables(struct rewriter *rewriter, const struct tag_rules *rules);
void find_tagged_variables(struct tags *tags);

/* For the pass's `enter` and `replace`. */
void enter_tags(struct tags *tags);
bool emit_with_tags(struct tags *tags, struct node *node, const char *(*sequel)(struct tags *, struct node *));

/* ---- Ask these before the node is emitted. What they return holds once it has been evaluated. */

/* An expression without side effects; NULL if the node never has a tag. */
const char *tag_of(struct tags *tags, struct node *node);

/* A variable with the node's value. A pointer gives a bool. */
const char *value_of(struct tags *tags, struct node *node);

/* A variable for the node's tag, which the pass must set. find_slot() gives NULL if nobody has asked for one. */
const char *slot_of(struct tags *tags, const struct node *node);
const char *find_slot(const struct tags *tags, const struct node *node);

/* ---- */

/* What the statements of a `sequel` call the value of their node. */
#define TAGGED_VALUE "focal_result"

static inline const char *or_zero(const char *tag)
{
    return tag ? tag : "0";
}

/* The condition of a ?: or a select() that chooses a whole value, or else NULL; and the tag of what it chooses. */
struct node *condition_of_choice(const struct node *node);
const char *tag_of_chosen(struct tags *tags, struct node *choice);

bool is_in_plain_variable(const struct tags *tags, const struct access *access);

/* Whether it is a load or a vload from anything but a plain variable. Fills in what `hears` may see. */
bool reads_memory(const struct tags *tags, const struct node *node, struct access *access);

/* Whether it is a built-in function of numbers alone. */
bool is_calculation(const struct node *node);
