focal_add_unit_test(instrument/fill driver/driver.c)
