core_sources += files('density.cpp', 'density_fitter.cpp', 'evaluate.cpp', 'file.cpp',
  'file_checks.cpp', 'fit_layout.cpp', 'fit_options.cpp', 'fit_steps.cpp', 'fit_warnings.cpp',
  'import.cpp', 'level_fitter.cpp', 'level_network.cpp',
  'maps.cpp', 'model.cpp', 'names.cpp', 'precision.cpp', 'warning_text.cpp')
