if have_blas
  core_sources += files('components.cpp', 'judge.cpp', 'plan.cpp', 'probe_data.cpp', 'tune.cpp')
endif
