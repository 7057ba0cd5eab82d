unit_tests += {
  'weights': files('calibration.cpp', 'rules.cpp', 'sampler.cpp', 'selection.cpp'),
}
