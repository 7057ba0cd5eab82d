subdir('calls')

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
