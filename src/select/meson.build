core_sources += files('blocks.cpp', 'cell_draw.cpp', 'columns.cpp', 'cover.cpp', 'cover_moves.cpp',
  'coverage.cpp', 'density.cpp', 'job_choices.cpp', 'job_layout.cpp', 'job_results.cpp', 'job_steps.cpp',
  'levels.cpp', 'points.cpp', 'request.cpp', 'rules.cpp',
  'rules_build.cpp', 'space.cpp', 'turns.cpp')
