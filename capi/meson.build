core_sources += files(
  'audit.cpp',
  'boundary.cpp',
  'collect.cpp',
  'collect_cold.cpp',
  'collect_state.cpp',
  'comparison.cpp',
  'fit.cpp',
  'fit_options.cpp',
  'fit_start.cpp',
  'model.cpp',
  'model_rows.cpp',
  'names.cpp',
  'options.cpp',
  'version.cpp',
  bare_metal ? 'no_pool.cpp' : 'pool.cpp',
  'select.cpp',
  'selection.cpp',
  'table.cpp',
  'tune.cpp',
  'tune_problem.cpp',
  'weighing.cpp',
  'weights.cpp',
  'risk.cpp',
  'risk_estimators.cpp',
  'risk_samples.cpp',
  'risk_theorems.cpp',
)

core = static_library('evenly_core', core_sources,
  cpp_args: core_args + config_args + ['-DEVENLY_VERSION="@0@"'.format(meson.project_version())],
  include_directories: [public_include, private_include],
  gnu_symbol_visibility: 'inlineshidden',
  dependencies: library_deps,
)

objects = []
foreach part : [core] + parts
  objects += part.extract_all_objects(recursive: false)
endforeach

subdir('link')
if get_option('python')
  subdir('bindings/python')
endif
