unit_tests += {'model': files('file.cpp', 'fitting.cpp', 'maps.cpp', 'precision.cpp',
  'random_fits.cpp', 'recalibrating.cpp', 'sections.cpp')}
