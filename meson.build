project('evenly', 'c', 'cpp',
  version: '1.0.0',
  meson_version: '>=0.61',
  default_options: [
    'buildtype=release',
    'c_std=c99',
    'cpp_std=c++17',
    'warning_level=2',
    'b_staticpic=true',
  ],
)

cpp = meson.get_compiler('cpp')
windows = host_machine.system() == 'windows'
# With neither threads nor shared libraries.
bare_metal = host_machine.system() in ['none', 'wasi']
# A program or DLL carries MinGW's runtime and threads, which Windows lacks.
if windows
  add_project_link_arguments('-static', language: ['c', 'cpp'])
endif
public_include = include_directories('include')
private_include = include_directories('src', 'capi/calls')

subdir('src')
subdir('capi')
if get_option('program')
  subdir('src/cli')
endif
if get_option('examples') and not meson.is_subproject()
  subdir('examples')
endif
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
endif
