unit_tests += {'collect': files('budgets.cpp', 'drift.cpp')}
