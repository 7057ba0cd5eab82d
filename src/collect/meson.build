core_sources += files(
  'collector.cpp',
  'drift.cpp',
  'learner.cpp',
  'profile.cpp',
  'rarity.cpp',
  'rate.cpp',
  'repeats.cpp',
  'reservoir.cpp',
  'sample.cpp',
  'state.cpp',
  'surge.cpp',
)
