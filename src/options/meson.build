core_sources += files('job.cpp', 'option.cpp', 'saved.cpp', 'table.cpp')
