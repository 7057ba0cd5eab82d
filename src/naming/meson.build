core_sources += files('classes.cpp', 'columns.cpp', 'kinds.cpp', 'labels.cpp', 'text.cpp')
