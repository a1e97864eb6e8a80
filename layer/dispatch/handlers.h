/* The handlers that the rows in call/entries name, by the file that has them.
 *
 * A handler checks what its row does not, forwards the call, and records the outcome. The record of an object is NULL
 * if its handle is bad, which has been reported, or if the layer did not see the object created. */
#pragma once

#include "dispatch/command.h"
#include "dispatch/query.h"
#include "validate/launch/launch.h"

/* extensions.c */
void get_function_address(struct call *call, const char *name);

/* runtime/devices.c */
void get_platform_ids(struct call *call, cl_uint capacity, cl_platform_id *platforms, cl_uint *count_ret);
void get_device_ids(struct call *call, cl_device_type type, cl_uint capacity, cl_device_id *devices,
                    cl_uint *count_ret);
void create_sub_devices(struct call *call, struct device *whole, const void *properties, bool is_core, cl_uint capacity,
                        cl_device_id *parts);
void get_host_timer(struct call *call, cl_ulong *host_timestamp);
void get_device_and_host_timer(struct call *call, cl_ulong *device_timestamp, cl_ulong *host_timestamp);

/* runtime/contexts.c */
void create_context(struct call *call, const cl_context_properties *properties, cl_uint count,
                    const cl_device_id *devices);
void create_context_from_type(struct call *call, const cl_context_properties *properties, cl_device_type type);
void get_context_info(struct call *call, struct context *context, cl_uint name, void *answer);

/* runtime/queues.c */
void create_queue(struct call *call, struct device *device, cl_command_queue_properties flags);
void create_queue_with_properties(struct call *call, struct device *device, const cl_queue_properties *properties);
void get_queue_info(struct call *call, struct queue *queue, cl_uint name, void *answer);
void set_queue_property(struct call *call, struct queue *queue, cl_command_queue_properties flags, bool enable);
void set_default_device_queue(struct call *call, const struct device *device, cl_command_queue handle);

/* runtime/references.c */
void retain_object(struct call *call, void *record);
void release_object(struct call *call, void *record);
void set_release_callback(struct call *call);
void set_destructor_callback(struct call *call, struct memory *memory);

/* runtime/events.c */
void create_user_event(struct call *call);
void set_user_event_status(struct call *call, struct event *event, cl_int status);
void set_event_callback(struct call *call, struct event *event, cl_int status, event_callback function,
                        void *user_data);
void get_event_info(struct call *call, struct event *event, cl_uint name, void *answer);
void get_event_profiling_info(struct call *call, struct event *event, cl_uint name);

/* runtime/synchronisation.c */
void flush_queue(struct call *call, struct queue *queue);
void finish_queue(struct call *call, struct queue *queue);
void wait_for_events(struct call *call, cl_uint count, const cl_event *handles);
void enqueue_synchronisation(struct command *command, enum command_role role);
void enqueue_marker(struct command *command);
void enqueue_wait_for_events(struct command *command);

/* runtime/command_buffers.c */
void create_command_buffer(struct call *call, cl_uint queue_count, const cl_command_queue *queues,
                           const cl_properties *properties);
void finalize_command_buffer(struct call *call);
void enqueue_command_buffer(struct command *command, cl_uint queue_count, const cl_command_queue *queues,
                            const struct object *command_buffer);

/* runtime/semaphores.c */
void create_semaphore(struct call *call, const cl_properties *properties);
void enqueue_wait_for_semaphores(struct command *command, cl_uint count, void *const *handles);
void enqueue_signal_semaphores(struct command *command, cl_uint count, void *const *handles);

/* memory/buffers.c */
void create_buffer(struct call *call, const cl_mem_properties *properties, cl_mem_flags flags, cl_bitfield nvidia_flags,
                   size_t size, void *host_ptr);
void create_sub_buffer(struct call *call, struct memory *parent, cl_mem_flags flags, cl_buffer_create_type type,
                       const cl_buffer_region *region);
void create_pipe(struct call *call, cl_mem_flags flags, cl_uint packet_size, cl_uint max_packets,
                 const cl_pipe_properties *properties);
void get_image_info(struct call *call, const struct memory *image, cl_uint name, void *answer);
void get_memory_info(struct call *call, const struct memory *memory, cl_uint name, void *answer);

/* memory/buffer_commands.c */
void enqueue_read_buffer(struct command *command, struct memory *buffer, size_t offset, size_t size, void *ptr);
void enqueue_write_buffer(struct command *command, struct memory *buffer, size_t offset, size_t size, const void *ptr);
void enqueue_copy_buffer(struct command *command, struct memory *source, struct memory *destination,
                         size_t source_offset, size_t destination_offset, size_t size);
void enqueue_fill_buffer(struct command *command, struct memory *buffer, const void *pattern, size_t pattern_size,
                         size_t offset, size_t size);
void enqueue_transfer_rectangle(struct command *command, struct memory *buffer, enum use use, const void *ptr,
                                const struct rectangle *in_buffer, const struct rectangle *on_host);
void enqueue_copy_rectangle(struct command *command, struct memory *source, struct memory *destination,
                            const struct rectangle *from, const struct rectangle *to);
void enqueue_map_buffer(struct command *command, struct memory *buffer, cl_map_flags flags, size_t offset, size_t size);
void enqueue_unmap(struct command *command, struct memory *memory, void *pointer);
void enqueue_migrate(struct command *command, cl_uint count, const cl_mem *handles, cl_mem_migration_flags flags);

/* memory/images.c */
void create_image(struct call *call, const cl_mem_properties *properties, cl_mem_flags flags,
                  const cl_image_format *format, const cl_image_desc *shape, void *host_ptr);
void create_image_2d(struct call *call, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
                     size_t row_pitch, void *host_ptr);
void create_image_3d(struct call *call, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
                     size_t depth, size_t row_pitch, size_t slice_pitch, void *host_ptr);
void get_supported_image_formats(struct call *call, cl_mem_flags flags, cl_mem_object_type type, cl_uint capacity,
                                 cl_image_format *formats, cl_uint *count_ret);

/* memory/image_commands.c. `use` is what the command does with the image. */
void enqueue_transfer_image(struct command *command, struct memory *image, enum use use, const void *ptr,
                            const struct rectangle *rectangle);
void enqueue_copy_image(struct command *command, struct memory *source, struct memory *destination,
                        const size_t *source_origin, const size_t *destination_origin, const size_t *region);
void enqueue_copy_with_buffer(struct command *command, struct memory *image, enum use use, const size_t *origin,
                              const size_t *region, struct memory *buffer, size_t offset);
void enqueue_fill_image(struct command *command, struct memory *image, const void *color, const size_t *origin,
                        const size_t *region);
void enqueue_map_image(struct command *command, struct memory *image, cl_map_flags flags, const size_t *origin,
                       const size_t *region, size_t *row_pitch, size_t *slice_pitch);

/* memory/samplers.c */
void create_sampler(struct call *call, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter);
void create_sampler_with_properties(struct call *call, const cl_sampler_properties *properties);

/* memory/svm.c */
void allocate_svm(struct call *call, cl_svm_mem_flags flags, size_t size, cl_uint alignment);
void allocate_usm(struct call *call, size_t size, cl_uint alignment);
void free_svm(struct call *call, void *pointer);
void free_usm(struct call *call, void *pointer);
void wait_and_free_usm(struct call *call, void *pointer);
void enqueue_svm_free(struct command *command, cl_uint count, void **pointers, free_callback function);

/* memory/svm_commands.c */
void enqueue_svm_copy(struct command *command, void *destination, const void *source, size_t size);
void enqueue_svm_fill(struct command *command, void *pointer, const void *pattern, size_t pattern_size, size_t size);
void enqueue_svm_map(struct command *command, cl_map_flags flags, void *pointer, size_t size);
void enqueue_svm_unmap(struct command *command, void *pointer);
void enqueue_svm_migrate(struct command *command, cl_uint count, const void **pointers, const size_t *sizes,
                         cl_mem_migration_flags flags);
void enqueue_usm_set(struct command *command, void *pointer, size_t size);
void enqueue_usm_hint(struct command *command, const void *pointer, size_t size);

/* memory/sharing.c */
void forward_shared(struct call *call);
void import_memory(struct call *call, cl_mem_flags flags);
void import_event(struct call *call);
void get_gl_texture_info(struct call *call);
void get_gl_context_info(struct call *call, const cl_context_properties *properties);
void enqueue_acquire(struct command *command, cl_uint count, const cl_mem *handles);
void enqueue_release(struct command *command, cl_uint count, const cl_mem *handles);

/* programs/programs.c */
void create_program_with_source(struct call *call, cl_uint count, const char **strings, const size_t *lengths);
void create_program_with_binary(struct call *call, cl_uint device_count, const cl_device_id *devices,
                                const size_t *lengths, const unsigned char **binaries, cl_int *statuses);
void create_program_with_built_in_kernels(struct call *call, cl_uint device_count, const cl_device_id *devices,
                                          const char *names);
void create_program_with_il(struct call *call, const void *il, size_t length);
void set_specialization_constant(struct call *call, const struct program *program, cl_uint id, size_t size,
                                 const void *value);
void get_program_info(struct call *call, struct program *program, cl_uint name, size_t size, void *answer);

/* programs/builds.c and programs/links.c */
void build_program(struct call *call, struct program *program, cl_uint device_count, const cl_device_id *devices);
void compile_program(struct call *call, struct program *program, cl_uint device_count, const cl_device_id *devices,
                     cl_uint header_count, const cl_program *headers, const char **header_names);
void get_program_build_info(struct call *call, const struct program *program, cl_uint name);
void link_program(struct call *call, cl_uint device_count, const cl_device_id *devices, cl_uint input_count,
                  const cl_program *inputs);

/* programs/kernels.c */
void create_kernel(struct call *call, struct program *program, const char *name);
void create_kernels_in_program(struct call *call, struct program *program, cl_uint capacity, cl_kernel *kernels);
void clone_kernel(struct call *call, struct kernel *original);
void get_kernel_argument_info(struct call *call, struct kernel *kernel, cl_uint index);
void get_work_group_info(struct call *call);
void get_sub_group_info(struct call *call, cl_uint name, size_t input_size, const void *input, size_t size,
                        void *answer);

/* programs/setters.c. That of clSetKernelArg is inline, in programs/setters.h. */
void set_pointer_argument(struct call *call, struct kernel *kernel, cl_uint index, const void *pointer,
                          enum argument_form form);
void set_address_argument(struct call *call, struct kernel *kernel, cl_uint index, cl_ulong address);
void set_kernel_exec_info(struct call *call, struct kernel *kernel, cl_kernel_exec_info name, size_t size,
                          const void *value);

/* programs/launches.c */
void enqueue_launch(struct command *command, struct launch *launch);
void enqueue_task(struct command *command, struct kernel *kernel);
void enqueue_native_kernel(struct command *command, native_kernel function, void *arguments, size_t size,
                           cl_uint buffer_count, const cl_mem *buffers, const void **places);
