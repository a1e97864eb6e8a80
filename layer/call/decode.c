/* Writes the arguments and results of a call as text. */
#include "call/decode.h"

#include "base/sizes.h"
#include "call/names.h"
#include "host/stack/peek.h"
#include "report/output/escape.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_ELEMENTS = 64,
    MAX_BYTES = 32,
    MAX_STRING = 4096,
    MAX_SOURCE = 32,
    PIECE = 256, /* divides the size of a page */
};

static void write_text(const struct decoder *decoder, const char *text)
{
    text_append(decoder->text, text, strlen(text));
}

static void write_pointer(const struct decoder *decoder, const void *pointer)
{
    if (pointer)
        decoder->write_pointer(decoder, pointer);
    else
        write_text(decoder, "NULL");
}

/* Returns false, after writing what it knows, if there is nothing to read. */
static bool read_or_name(const struct decoder *decoder, void *copy, const void *pointer, size_t size)
{
    if (pointer && (!size || peek(copy, pointer, size)))
        return true;
    write_text(decoder, pointer ? "unreadable " : "");
    write_pointer(decoder, pointer);
    return false;
}

bool decode_read_string(struct text *copy, const char *string, size_t most)
{
    for (size_t size = 0; copy->length < size_min(most, MAX_STRING) && !copy->truncated; string += size) {
        char piece[PIECE];
        size = size_min(PIECE - (uintptr_t)string % PIECE, most - copy->length);
        if (!peek(piece, string, size))
            return false;
        text_append(copy, piece, strnlen(piece, size));
        if (memchr(piece, '\0', size))
            return true;
    }
    return false;
}

void decode_string(const struct decoder *decoder, const char *string, size_t most)
{
    if (!read_or_name(decoder, &(char){0}, string, 1))
        return;
    struct text copy = {0};
    bool is_whole = decode_read_string(&copy, string, most);
    append_json_string(decoder->text, text_string(&copy));
    write_text(decoder, is_whole ? "" : "...");
    text_free(&copy);
}

void decode_bytes(const struct decoder *decoder, const void *bytes, size_t size)
{
    unsigned char copy[MAX_BYTES];
    if (!read_or_name(decoder, copy, bytes, size_min(size, MAX_BYTES)))
        return;
    write_text(decoder, "<");
    for (size_t i = 0; i < size_min(size, MAX_BYTES); i++)
        text_printf(decoder->text, "%s%02x", i && i % 4 == 0 ? " " : "", copy[i]);
    write_text(decoder, size > MAX_BYTES ? " ...>" : ">");
}

static uint64_t read_number(const void *value, size_t size)
{
    union api_value number = {0};
    memcpy(&number, value, size_min(size, sizeof number));
    return size == sizeof(cl_ulong) ? number.as_ULONG : size == sizeof(cl_uint) ? number.as_UINT : number.as_BYTE;
}

static void write_status(const struct decoder *decoder, cl_int status)
{
    write_text(decoder, status == CL_SUCCESS ? "CL_SUCCESS" : error_name(status).text);
}

static void write_execution_status(const struct decoder *decoder, cl_int status)
{
    static const char *const names[] = {"CL_COMPLETE", "CL_RUNNING", "CL_SUBMITTED", "CL_QUEUED"};
    if (status >= 0 && (size_t)status < LENGTH(names))
        write_text(decoder, names[status]);
    else
        text_printf(decoder->text, "%d", status);
}

static void write_number(const struct decoder *decoder, enum format format, uint64_t number)
{
    if (format == FORMAT_STATUS)
        write_status(decoder, (cl_int)number);
    else if (format == FORMAT_EXECUTION_STATUS)
        write_execution_status(decoder, (cl_int)number);
    else if (format == FORMAT_SIGNED)
        text_printf(decoder->text, "%d", (cl_int)number);
    else if (format == FORMAT_HEXADECIMAL)
        text_printf(decoder->text, "%#" PRIx64, number);
    else if (format == FORMAT_CONSTANT)
        write_text(decoder, constant_name(number).text);
    else if (format == FORMAT_BOOL && number <= CL_TRUE)
        write_text(decoder, number ? "CL_TRUE" : "CL_FALSE");
    else if (format == FORMAT_TIME && decoder->hides_times)
        write_text(decoder, "time");
    else if (format == FORMAT_BINARY_SIZE && decoder->hides_binary_sizes && number)
        write_text(decoder, "size");
    else
        text_printf(decoder->text, "%" PRIu64, number);
}

static void write_handle(const struct decoder *decoder, const void *handle)
{
    if (handle)
        decoder->write_handle(decoder, handle);
    else
        write_text(decoder, "NULL");
}

static void write_image_format(const struct decoder *decoder, const void *value)
{
    cl_image_format format;
    memcpy(&format, value, sizeof format);
    text_printf(decoder->text, "{%s, %s}", constant_name(format.image_channel_order).text,
                constant_name(format.image_channel_data_type).text);
}

static void write_image_shape(const struct decoder *decoder, const cl_image_desc *shape)
{
    /* Programs leave the members that a type does not have uninitialised. */
    cl_mem_object_type type = shape->image_type;
    bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
    bool has_height = is_3d || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
    size_t extent[] = {shape->image_width, has_height ? shape->image_height : 0, is_3d ? shape->image_depth : 0};
    text_printf(decoder->text, "{%s, %s", constant_name(type).text, extent_name(extent, LENGTH(extent)).text);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        text_printf(decoder->text, ", %zu layers", shape->image_array_size);
    if (shape->image_row_pitch)
        text_printf(decoder->text, ", row pitch %zu", shape->image_row_pitch);
    if (shape->buffer) {
        write_text(decoder, ", of ");
        write_handle(decoder, shape->buffer);
    }
    write_text(decoder, "}");
}

static void write_buffer_region(const struct decoder *decoder, const void *pointer)
{
    cl_buffer_region region = {0};
    if (read_or_name(decoder, &region, pointer, sizeof region))
        text_printf(decoder->text, "{origin%s%zu, size%s%zu}", decoder->equals, region.origin, decoder->equals,
                    region.size);
}

void decode_value(const struct decoder *decoder, enum api_type type, const void *value)
{
    const struct api_type_info *info = &api_types[type];
    uint64_t number = read_number(value, info->size);
    const void *pointer = as_pointer((uintptr_t)number);
    switch (info->format) {
    case FORMAT_NOTHING:
        write_text(decoder, "void");
        break;
    case FORMAT_DEVICE_TYPE:
        write_text(decoder, device_type_name(number).text);
        break;
    case FORMAT_QUEUE_FLAGS:
        write_text(decoder, queue_flags_name(number).text);
        break;
    case FORMAT_MEMORY_FLAGS:
        write_text(decoder, memory_flags_name(number).text);
        break;
    case FORMAT_MAP_FLAGS:
        write_text(decoder, map_flags_name(number).text);
        break;
    case FORMAT_MIGRATION_FLAGS:
        write_text(decoder, migration_flags_name(number).text);
        break;
    case FORMAT_HANDLE:
        write_handle(decoder, pointer);
        break;
    case FORMAT_POINTER:
        write_pointer(decoder, pointer);
        break;
    case FORMAT_CALLBACK:
        write_text(decoder, pointer ? "function" : "NULL");
        break;
    case FORMAT_STRING:
        decode_string(decoder, pointer, MAX_STRING);
        break;
    case FORMAT_BUFFER_REGION:
        write_buffer_region(decoder, pointer);
        break;
    case FORMAT_IMAGE_SHAPE:
        write_image_shape(decoder, value);
        break;
    case FORMAT_IMAGE_FORMAT:
        write_image_format(decoder, value);
        break;
    default:
        write_number(decoder, info->format, number);
    }
}

bool decode_element(const struct decoder *decoder, enum api_type type, const void *array, size_t index)
{
    cl_image_desc largest = {0}; /* of all types */
    size_t size = api_types[type].size;
    if (!read_or_name(decoder, &largest, array ? (const char *)array + index * size : NULL, size))
        return false;
    decode_value(decoder, type, &largest);
    return true;
}

static void write_list(const struct decoder *decoder, enum api_type element, const void *array, size_t count,
                       const char *separator)
{
    if (!read_or_name(decoder, &(char){0}, array, count > 0))
        return;
    write_text(decoder, "{");
    bool is_readable = true;
    for (size_t i = 0; is_readable && i < size_min(count, MAX_ELEMENTS); i++) {
        write_text(decoder, i ? separator : "");
        is_readable = decode_element(decoder, element, array, i);
    }
    write_text(decoder, count > MAX_ELEMENTS ? ", ...}" : "}");
}

void decode_array(const struct decoder *decoder, enum api_type element, const void *array, size_t count)
{
    write_list(decoder, element, array, count, ", ");
}

static void write_property_value(const struct decoder *decoder, uint64_t name, uint64_t value)
{
    if (name == CL_CONTEXT_PLATFORM)
        write_handle(decoder, as_pointer((uintptr_t)value));
    else if (name == CL_QUEUE_PROPERTIES)
        write_text(decoder, queue_flags_name(value).text);
    else if (name == CL_SAMPLER_ADDRESSING_MODE || name == CL_SAMPLER_FILTER_MODE)
        write_text(decoder, constant_name(value).text);
    else if (value > UINT32_MAX) /* such as a context of OpenGL's */
        write_pointer(decoder, as_pointer((uintptr_t)value));
    else
        text_printf(decoder->text, "%" PRIu64, value);
}

void decode_properties(const struct decoder *decoder, enum api_type element, const void *list)
{
    size_t size = api_types[element].size;
    cl_ulong name, value;
    if (!read_or_name(decoder, &name, list, size))
        return;
    write_text(decoder, "{");
    const char *pair = list;
    for (size_t i = 0; i < MAX_ELEMENTS && peek(&name, pair, size) && read_number(&name, size); i++, pair += 2 * size) {
        text_printf(decoder->text, "%s%s: ", i ? ", " : "", constant_name(read_number(&name, size)).text);
        if (read_or_name(decoder, &value, pair + size, size))
            write_property_value(decoder, read_number(&name, size), read_number(&value, size));
    }
    write_text(decoder, "}");
}

/* The start of each string. Those that have a length need not end in a zero. */
static void write_sources(const struct decoder *decoder, const char **strings)
{
    const size_t *lengths = GIVEN(decoder->call, SIZES);
    size_t count = GIVEN(decoder->call, COUNT);
    const char *string;
    if (!read_or_name(decoder, &string, strings, count ? sizeof string : 0))
        return;
    write_text(decoder, "{");
    for (size_t i = 0; i < size_min(count, MAX_ELEMENTS) && peek(&string, strings + i, sizeof string); i++) {
        size_t length = 0;
        bool has_length = lengths && peek(&length, lengths + i, sizeof length) && length;
        write_text(decoder, i ? ", " : "");
        decode_string(decoder, string, has_length ? size_min(length, MAX_SOURCE) : MAX_SOURCE);
    }
    write_text(decoder, count > MAX_ELEMENTS ? ", ...}" : "}");
}

static size_t count_before(const struct call *call, size_t index)
{
    while (index-- > 0) {
        enum api_type type = call->row->parameters[index].type;
        if (type == API_COUNT || type == API_WAIT_COUNT)
            return call->arguments[index].as_UINT;
    }
    return 0;
}

static void write_array(const struct decoder *decoder, const struct api_type_info *info, size_t index)
{
    const struct call *call = decoder->call;
    const void *array = call->arguments[index].pointer;
    switch (info->shape) {
    case SHAPE_THREE:
        write_list(decoder, info->element, array, 3, ", ");
        break;
    case SHAPE_THREE_EXTENTS:
        write_list(decoder, info->element, array, 3, " x ");
        break;
    case SHAPE_COUNTED:
        write_list(decoder, info->element, array, count_before(call, index), ", ");
        break;
    case SHAPE_COUNTED_EXTENTS:
        write_list(decoder, info->element, array, size_min(count_before(call, index), 3), " x ");
        break;
    case SHAPE_RESULTS:
        write_list(decoder, info->element, array, call->filled, ", ");
        break;
    case SHAPE_BYTES:
        decode_bytes(decoder, array, GIVEN(call, BYTE_COUNT));
        break;
    case SHAPE_PROPERTIES:
        decode_properties(decoder, info->element, array);
        break;
    case SHAPE_ANSWER:
        decoder->write_answer(decoder, GIVEN(call, QUERY_NAME), array, call->filled);
        break;
    default:
        decode_element(decoder, info->element, array, 0);
    }
}

static void write_argument(const struct decoder *decoder, const char *separator, size_t index)
{
    const struct api_parameter *parameter = &decoder->call->row->parameters[index];
    const struct api_type_info *info = &api_types[parameter->type];
    const union api_value *argument = &decoder->call->arguments[index];
    text_printf(decoder->text, "%s%s%s", separator, parameter->name, decoder->equals);
    if (info->format == FORMAT_ARRAY)
        write_array(decoder, info, index);
    else if (info->format == FORMAT_SOURCES)
        write_sources(decoder, argument->as_SOURCES);
    else if (info->format == FORMAT_KERNEL_ARGUMENT && argument->pointer && decoder->write_kernel_argument)
        decoder->write_kernel_argument(decoder, argument->pointer, GIVEN(decoder->call, BYTE_COUNT));
    else if (info->format == FORMAT_KERNEL_ARGUMENT)
        decode_bytes(decoder, argument->pointer, GIVEN(decoder->call, BYTE_COUNT));
    else
        decode_value(decoder, parameter->type, argument);
}

static bool is_result(enum api_type type)
{
    return api_types[type].format == FORMAT_ARRAY && api_types[type].shape >= SHAPE_ONE_RESULT;
}

void decode_call(const struct decoder *decoder)
{
    const struct entry_row *row = decoder->call->row;
    const char *separator = "";
    text_printf(decoder->text, "%s(", row->name);
    for (size_t i = 0; i < row->parameter_count; i++) {
        if (!is_result(row->parameters[i].type)) {
            write_argument(decoder, separator, i);
            separator = ", ";
        }
    }
    write_text(decoder, ")");
}

void decode_results(const struct decoder *decoder)
{
    const struct call *call = decoder->call;
    const struct entry_row *row = call->row;
    bool returns_status = row->result == API_STATUS;
    decode_value(decoder, row->result, returns_status ? (const void *)&call->status : &call->result);
    if (!returns_status && call->status != CL_SUCCESS) {
        write_text(decoder, ", ");
        write_status(decoder, call->status);
    }
    for (size_t i = 0; call->status == CL_SUCCESS && i < row->parameter_count; i++) {
        enum api_type type = row->parameters[i].type;
        if (is_result(type) && type != API_ERROR_RESULT && call->arguments[i].pointer)
            write_argument(decoder, ", ", i);
    }
}
