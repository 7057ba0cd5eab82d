if have_blas
  unit_tests += {'tune': files('judge.cpp', 'probe.cpp', 'search.cpp')}
else
  unit_tests += {'tune': files('without_blas.cpp')}
endif
