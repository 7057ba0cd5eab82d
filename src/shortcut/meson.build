core_sources += files(
  'discriminant.cpp',
  'groups.cpp',
  'label_check.cpp',
  'likeness.cpp',
  'search.cpp',
  'shortcut.cpp',
)
