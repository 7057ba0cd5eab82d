unit_tests += {
  'collect': files(
    'arguments.cpp',
    'budgets.cpp',
    'drift.cpp',
    'floods.cpp',
    'host.cpp',
    'restart.cpp',
    'streams.cpp',
  ),
}
