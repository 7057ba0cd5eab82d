unit_tests += {'risk': files(
  'dd_risk.cpp',
  'estimators.cpp',
  'gamma.cpp',
  'samples.cpp',
  'theorems.cpp',
  'validation.cpp',
)}
