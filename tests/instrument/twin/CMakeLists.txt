foreach(name findings nan proof results transparency unwritten)
  focal_add_scenarios(twin_${name} ${name}.c)
  target_sources(twin_${name} PRIVATE kernels.c)
endforeach()
add_test(NAME twin_threads COMMAND twin_results kernel_shared_by_threads)
set_tests_properties(twin_threads PROPERTIES LABELS threads)

focal_add_unit_test(instrument/twin/faults)
focal_add_unit_test(instrument/twin/slow_notice)

include(../../report/PythonTest.cmake)
focal_add_python_test(twin_example test_example)
focal_add_python_test(twin_proof_random test_proofs)
set_tests_properties(twin_proof_random PROPERTIES LABELS uninstrumented)

add_subdirectory(races)
