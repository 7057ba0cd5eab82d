core_sources += files('classes.cpp', 'columns.cpp', 'labels.cpp', 'text.cpp')
