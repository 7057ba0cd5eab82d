if have_blas
  core_sources += files('judge.cpp', 'plan.cpp', 'probe_data.cpp', 'tune.cpp')
endif
