unit_tests += {'flow': files('kernels.cpp', 'point.cpp', 'wide_kernels.cpp')}
