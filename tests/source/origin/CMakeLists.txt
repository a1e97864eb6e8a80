focal_add_unit_test(source/origin/text_match base/text.c base/allocate.c)
