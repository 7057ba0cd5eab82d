# The Rust, Julia and Python packages read the same files in their own tests.
test('conformance_c',
  executable('conformance_c', 'conformance.c', dependencies: evenly_dep),
  workdir: meson.current_source_dir(),
)
unit_tests += {'cpp': files('conformance.cpp', 'wrapper.cpp')}
