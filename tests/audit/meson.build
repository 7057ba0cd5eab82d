unit_tests += {'audit': files('arguments.cpp', 'slices.cpp', 'statistics.cpp')}
