core_sources += files(
  'calibration.cpp',
  'calibrator.cpp',
  'sampler.cpp',
  'selection.cpp',
  'tau_search.cpp',
)
