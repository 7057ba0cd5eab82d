core_sources += files('arena.cpp', 'bytes.cpp', 'matrix.cpp', 'numbers.cpp', 'random.cpp',
  'schema.cpp', 'sections.cpp', 'status.cpp')
if not bare_metal
  core_sources += files('pool.cpp')
  library_deps += dependency('threads')
endif
