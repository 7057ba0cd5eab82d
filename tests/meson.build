# Debian's doctest is found only through CMake, which a cross build does not ask.
doctest_dep = dependency('doctest', required: false)
if not doctest_dep.found()
  cpp.check_header('doctest/doctest.h', required: true)
endif
test_main = static_library('test_main', 'support/main.cpp', dependencies: doctest_dep,
  override_options: ['optimization=0'])

# Each folder adds `unit_tests += {'name': files(...)}`, which becomes the program test_name.
unit_tests = {}
test_dep = declare_dependency(
  compile_args: config_args + ['-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS', '-D_USE_MATH_DEFINES',
    '-DEVENLY_TESTS_DIR="@0@"'.format(meson.current_source_dir())],
  include_directories: [private_include, include_directories('.')],
  link_with: test_main,
  dependencies: [evenly_dep, doctest_dep, dependency('threads')],
)

subdir('base')
subdir('table')
subdir('flow')
subdir('prepare')
subdir('learn')
subdir('weights')
subdir('model')
subdir('select')
subdir('risk')
subdir('audit')
subdir('collect')
subdir('shortcut')
subdir('tune')
subdir('capi')
subdir('abi')
subdir('conformance')
subdir('cli')
subdir('fuzz')
subdir('bench')

# With sanitizers, optimising the tests takes longer than it saves.
test_optimization = get_option('b_sanitize') == 'none' ? '1' : '0'
foreach name, sources : unit_tests
  test(name, executable('test_' + name, sources, dependencies: test_dep,
    override_options: ['optimization=' + test_optimization]), timeout: 600)
endforeach
