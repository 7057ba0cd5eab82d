unit_tests += {'base': files('base.cpp')}
