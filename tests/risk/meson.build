unit_tests += {'risk': files(
  'dd_risk.cpp',
  'estimators.cpp',
  'samples.cpp',
  'theorems.cpp',
  'validation.cpp',
)}
