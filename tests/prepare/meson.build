unit_tests += {'prepare': files('awkward_data.cpp')}
