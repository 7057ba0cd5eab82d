core_sources += files('blocks.cpp', 'cell_draw.cpp', 'columns.cpp', 'cover.cpp', 'cover_moves.cpp',
  'coverage.cpp', 'density.cpp', 'job_layout.cpp', 'job_results.cpp', 'job_steps.cpp',
  'request.cpp', 'space.cpp', 'turns.cpp')
