core_sources += files('arena.cpp', 'bytes.cpp', 'matrix.cpp', 'random.cpp', 'status.cpp')
