core_sources += files(
  'drift.cpp',
  'options.cpp',
  'rarity.cpp',
  'rate.cpp',
  'repeats.cpp',
  'reservoir.cpp',
  'sample.cpp',
  'surge.cpp',
)
