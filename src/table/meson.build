core_sources += files('arrow_cells.cpp', 'arrow_checks.cpp', 'arrow_types.cpp', 'cells.cpp',
  'census.cpp', 'field.cpp', 'guess.cpp', 'notes.cpp', 'table_layout.cpp', 'table_roles.cpp',
  'table_rows.cpp', 'table_steps.cpp', 'times.cpp')
