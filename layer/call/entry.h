/* The table of entry points as data, and the arguments of a call. The rows are in call/entries. */
#pragma once

#include "call/entries/rows.h"
#include "objects/object.h"

#include <CL/cl_gl.h>

typedef void (*any_function)(void);
typedef void(CL_CALLBACK *message_callback)(const char *message, const void *details, size_t size, void *user_data);
typedef void(CL_CALLBACK *context_callback)(cl_context context, void *user_data);
typedef void(CL_CALLBACK *memory_callback)(cl_mem memory, void *user_data);
typedef void(CL_CALLBACK *program_callback)(cl_program program, void *user_data);
typedef void(CL_CALLBACK *event_callback)(cl_event event, cl_int status, void *user_data);
typedef void(CL_CALLBACK *free_callback)(cl_command_queue queue, cl_uint count, void **pointers, void *user_data);
typedef void(CL_CALLBACK *native_kernel)(void *arguments);

enum api_type {
#define VALUE(name, ...) API_##name,
#define HANDLE VALUE
#define ARRAY VALUE
#define STRUCTURE VALUE
#include "call/entries/types.def"
    API_TYPE_COUNT
};

/* How a value is written as text. */
enum format {
    FORMAT_NOTHING,
    FORMAT_SIGNED,
    FORMAT_UNSIGNED,
    FORMAT_HEXADECIMAL,
    FORMAT_BOOL,
    FORMAT_TIME,
    FORMAT_BINARY_SIZE,
    FORMAT_CONSTANT,
    FORMAT_STATUS,
    FORMAT_EXECUTION_STATUS,
    FORMAT_DEVICE_TYPE,
    FORMAT_QUEUE_FLAGS,
    FORMAT_MEMORY_FLAGS,
    FORMAT_MAP_FLAGS,
    FORMAT_MIGRATION_FLAGS,
    FORMAT_HANDLE,
    FORMAT_POINTER,
    FORMAT_CALLBACK,
    FORMAT_STRING,
    FORMAT_SOURCES,
    FORMAT_KERNEL_ARGUMENT,
    FORMAT_IMAGE_FORMAT,
    FORMAT_IMAGE_SHAPE,
    FORMAT_BUFFER_REGION,
    FORMAT_ARRAY,
};

/* How long an array is. */
enum shape {
    SHAPE_ONE,
    SHAPE_THREE,
    SHAPE_THREE_EXTENTS,
    SHAPE_COUNTED, /* by the nearest COUNT or WAIT_COUNT before it */
    SHAPE_COUNTED_EXTENTS,
    SHAPE_BYTES,      /* by the row's BYTE_COUNT */
    SHAPE_PROPERTIES, /* pairs, up to a 0 */

    /* The driver fills in these. */
    SHAPE_ONE_RESULT,
    SHAPE_RESULTS, /* by the call's `filled` */
    SHAPE_ANSWER,  /* likewise, and the row's QUERY_NAME decides its type */
};

struct api_type_info {
    enum format format;
    size_t size;
    enum object_kind kind; /* of a handle, or else OBJECT_KIND_COUNT */
    enum api_type element; /* of an array */
    enum shape shape;
};

extern const struct api_type_info api_types[API_TYPE_COUNT];

enum entry_form {
    ENTRY_FORM_CALL,
    ENTRY_FORM_RETAIN,
    ENTRY_FORM_RELEASE, /* a handle that has been released before is a double release */
    ENTRY_FORM_COMMAND, /* it has a struct command, which is recorded after the handler */
};

enum entry_id {
#define ENTRY(function, ...) ENTRY_##function,
#include "call/entries/all.def"
#undef ENTRY
    ENTRY_COUNT
};

/* Each name has one address, which is known at compile time. */
extern const struct api_names {
#define ENTRY(function, ...) char function[sizeof #function];
#include "call/entries/all.def"
#undef ENTRY
} api_names;

enum { MAX_API_PARAMETERS = 14 };

struct entry_row {
    const char *name;
    enum entry_id id;
    unsigned since; /* as 120 for OpenCL 1.2 */
    enum entry_form form;
    enum api_type result;
    size_t parameter_count;
    const struct api_parameter {
        const char *name;
        enum api_type type;
    } * parameters;
};

extern const struct entry_row entry_rows[ENTRY_COUNT];

/* One argument, in the member that its type names. */
union api_value {
#define VALUE(name, type, ...) type as_##name;
#define HANDLE VALUE
#define ARRAY VALUE
#define STRUCTURE(...)
#include "call/entries/types.def"
    const void *pointer;   /* for any pointer */
    any_function function; /* for any callback */
};

/* The index of the first parameter of this type, or the number of parameters if there is none. */
static inline size_t entry_find_parameter(const struct entry_row *row, enum api_type type)
{
    size_t index = 0;
    while (index < row->parameter_count && row->parameters[index].type != type)
        index++;
    return index;
}

/* The application's argument of this type, in a call that has one. */
#define GIVEN(call, type) ((call)->arguments[entry_find_parameter((call)->row, API_##type)].as_##type)
