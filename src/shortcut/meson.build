core_sources += files('discriminant.cpp', 'groups.cpp', 'label_check.cpp', 'search.cpp', 'shortcut.cpp')
