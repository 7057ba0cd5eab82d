unit_tests += {'capi': files('arguments.cpp', 'names.cpp', 'options.cpp'), 'threads': files('threads.cpp')}

if meson.get_compiler('c').has_function('__libc_malloc')
  test('no_allocation', executable('no_allocation', 'no_allocation.c', dependencies: evenly_dep,
    c_args: get_option('b_sanitize') == 'none' ? [] : ['-DEVENLY_SANITIZED']))
endif
test('pool_c', executable('pool_c', 'pool.c', dependencies: evenly_dep))
