unit_tests += {'flow': files('adam.cpp', 'halves.cpp', 'kernels.cpp', 'point.cpp', 'wide_kernels.cpp')}
