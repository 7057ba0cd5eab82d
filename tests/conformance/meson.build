# The program, and the Rust, Julia and Python packages, read the same files in their own tests.
foreach name : ['audit', 'conformance', 'jobs', 'weighing']
  test(name + '_c', executable(name + '_c', name + '.c', dependencies: evenly_dep),
    workdir: meson.current_source_dir())
endforeach
unit_tests += {'cpp': files('audit.cpp', 'conformance.cpp', 'jobs.cpp', 'weighing.cpp',
  'wrapper.cpp', 'wrapper_streams.cpp', 'wrapper_tables.cpp')}
