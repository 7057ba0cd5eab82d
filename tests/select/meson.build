unit_tests += {'select': files('cover.cpp', 'draws.cpp', 'job.cpp')}
