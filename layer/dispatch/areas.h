/* Each area of the API puts its interceptors into the table. */
#pragma once

#include <CL/cl_icd.h>

void install_buffers(cl_icd_dispatch *table);
void install_buffer_commands(cl_icd_dispatch *table);
void install_contexts(cl_icd_dispatch *table);
void install_devices(cl_icd_dispatch *table);
void install_events(cl_icd_dispatch *table);
void install_extensions(cl_icd_dispatch *table);
void install_images(cl_icd_dispatch *table);
void install_image_commands(cl_icd_dispatch *table);
void install_kernels(cl_icd_dispatch *table);
void install_launches(cl_icd_dispatch *table);
void install_links(cl_icd_dispatch *table);
void install_builds(cl_icd_dispatch *table);
void install_plain_entries(cl_icd_dispatch *table);
void install_programs(cl_icd_dispatch *table);
void install_queries(cl_icd_dispatch *table);
void install_queues(cl_icd_dispatch *table);
void install_references(cl_icd_dispatch *table);
void install_samplers(cl_icd_dispatch *table);
void install_sharing(cl_icd_dispatch *table);
void install_svm(cl_icd_dispatch *table);
void install_svm_commands(cl_icd_dispatch *table);
void install_synchronisation(cl_icd_dispatch *table);
