unit_tests += {'flow': files('adam.cpp', 'kernels.cpp', 'point.cpp', 'wide_kernels.cpp')}
