focal_add_unit_test(base/box)
