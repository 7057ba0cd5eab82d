unit_tests += {
  'collect': files(
    'arguments.cpp',
    'budgets.cpp',
    'cover.cpp',
    'drift.cpp',
    'estimates.cpp',
    'floods.cpp',
    'host.cpp',
    'merge.cpp',
    'quiet.cpp',
    'restart.cpp',
    'runs.cpp',
    'streams.cpp',
  ),
}
