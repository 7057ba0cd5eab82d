unit_tests += {'shortcut': files('discriminant.cpp', 'shortcut.cpp', 'weighing.cpp')}
