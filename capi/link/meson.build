evenly_static = static_library('evenly', objects: objects, dependencies: library_deps, install: true)
evenly_dep = declare_dependency(
  link_with: evenly_static,
  include_directories: public_include,
  dependencies: library_deps,
)
