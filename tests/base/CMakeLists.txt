focal_add_unit_test(base/box)
focal_add_unit_test(base/own_stack base/allocate.c)
