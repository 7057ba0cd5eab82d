unit_tests += {'flow': files('adam.cpp', 'distances.cpp', 'halves.cpp', 'kernels.cpp', 'point.cpp', 'wide_kernels.cpp')}
