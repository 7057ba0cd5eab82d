unit_tests += {'table': files('arrow.cpp', 'densities.cpp', 'kinds.cpp', 'selecting.cpp',
  'streams.cpp')}
