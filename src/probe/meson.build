core_sources += files('components.cpp', 'features.cpp')
