unit_tests += {'risk': files(
  'dd_risk.cpp',
  'samples.cpp',
  'theorems.cpp',
  'validation.cpp',
)}
