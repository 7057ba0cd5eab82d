core_sources += files('evaluate.cpp', 'file.cpp', 'fit_layout.cpp', 'fit_options.cpp',
  'fit_steps.cpp', 'fit_warnings.cpp', 'import.cpp', 'maps.cpp', 'model.cpp', 'names.cpp',
  'warning_text.cpp')
