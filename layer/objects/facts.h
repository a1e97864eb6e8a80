/* What the front end has found out from a program's source. Facts never change, and live as long as their program. */
#pragma once

#include "objects/kernel_body.h"
#include "objects/parameter.h"
#include "objects/source_location.h"

enum type_form { FORM_OTHER, FORM_NUMBER, FORM_ENUM, FORM_POINTER, FORM_ARRAY, FORM_STRUCT, FORM_UNION };

struct member_facts {
    const char *name;
    size_t offset;
    const struct type_facts *type;
};

/* A type with its typedefs resolved. It never holds itself. */
struct type_facts {
    enum type_form form;
    const char *name;       /* "float4", "struct particle", "image2d_t" */
    size_t size, alignment; /* 0 for void, and for what is opaque or incomplete */
    size_t count;           /* of an array's elements, or of members */
    /* An array has one member, without a name: its first element. */
    const struct member_facts *members;
};

struct parameter_facts {
    const char *name;
    const char *type_name; /* as written, without qualifiers and the star of a pointer */
    enum parameter_kind kind;
    cl_kernel_arg_access_qualifier access;
    cl_kernel_arg_type_qualifier qualifiers;
    const struct type_facts *type; /* for a pointer, what it points at */
    const char *option;            /* of the build, that has chosen the type; or "" */
};

struct kernel_facts {
    const char *name;
    struct source_location location;
    cl_uint parameter_count;
    const struct parameter_facts *parameters;
    const struct kernel_body *body; /* NULL if the kernel is beyond the analysis */
};

/* One of clang's warnings or errors. */
struct source_diagnostic {
    bool is_error;
    const char *flag; /* such as "-Wformat", or "" */
    const char *message;
    struct source_location location;
};

/* The first use of an extension or an optional feature of the language. */
struct feature_use {
    const char *description; /* "uses double precision" */
    const char *extensions;  /* and features, parted by spaces; any one of them will do */
    bool is_tested;          /* by a condition of the preprocessor */
    struct source_location location;
};

/* Of one text that went through the compiler. */
struct unit_facts {
    size_t kernel_count, diagnostic_count, feature_count;
    const struct kernel_facts *kernels;
    const struct source_diagnostic *diagnostics;
    const struct feature_use *features;
};
