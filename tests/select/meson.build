unit_tests += {'select': files('borrowed.cpp', 'cover.cpp', 'draws.cpp', 'job.cpp')}
