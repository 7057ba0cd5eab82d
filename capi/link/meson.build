# The two libraries, and what build systems need to find them once they are installed.

# A parent project links evenly in and installs nothing of it. A wheel has its own copy.
install_library = not meson.is_subproject() and not get_option('python')
install_development_files = install_library
library_dir = get_option('libdir')

# xtensor's headers use iostreams, so a program that fits with BLAS needs the C++ runtime.
is_libcxx = have_blas and cpp.get_define('_LIBCPP_VERSION', prefix: '#include <cstddef>') != ''
cpp_runtime = is_libcxx ? 'c++' : 'stdc++'

# One member for each source, so that a program pays only for what it calls.
evenly_static = static_library('evenly',
  objects: objects,
  dependencies: library_deps,
  install: install_development_files,
)
evenly_dep = declare_dependency(
  link_with: evenly_static,
  include_directories: public_include,
  dependencies: library_deps,
  version: meson.project_version(),
)
meson.override_dependency('evenly', evenly_dep)

if not bare_metal
  if host_machine.system() == 'darwin'
    trim_args = ['-Wl,-exported_symbol,_evenly_*', '-Wl,-dead_strip', '-Wl,-dead_strip_dylibs']
  else
    trim_args = [
      '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
      '-Wl,--gc-sections',
    ]
    # With its own copy of that little, the library loads beside any host's C++ runtime.
    if have_blas and cpp.has_link_argument('-static-libstdc++')
      trim_args += ['-static-libstdc++', '-static-libgcc']
    endif
  endif
  # The ABI only grows, so the number in the file's name never changes.
  evenly_shared = shared_library('evenly',
    objects: objects,
    dependencies: library_deps,
    link_args: trim_args,
    link_depends: 'exports.map',
    version: meson.project_version(),
    soversion: '1',
    build_by_default: install_library,
    install: install_library,
  )
endif

if install_development_files
  install_subdir('../../include/evenly', install_dir: get_option('includedir'))

  # OpenBLAS's own package file names the Fortran runtime even where that is not installed.
  private_libraries = []
  if have_blas
    private_libraries += blas_dir != '' ? ['-L' + blas_dir, '-lopenblas'] : ['-lopenblas']
    foreach name : ['gfortran', 'quadmath']
      if cpp.find_library(name, required: false).found()
        private_libraries += '-l' + name
      endif
    endforeach
    private_libraries += '-l' + cpp_runtime
  endif
  private_libraries += bare_metal ? ['-lm'] : ['-lm', '-pthread']

  import('pkgconfig').generate(
    name: 'evenly',
    description: 'Makes training data even',
    libraries: ['-L${libdir}', '-levenly'],
    libraries_private: private_libraries,
    variables: {'blas': have_blas.to_string()},
    uninstalled_variables: {'blas': have_blas.to_string()},
  )

  # The CMake package finds the prefix from its own place, so the prefix can be moved.
  cmake_dir = library_dir / 'cmake' / 'evenly'
  up_to_prefix = []
  foreach _ : cmake_dir.split('/')
    up_to_prefix += '..'
  endforeach
  cmake_values = {
    'VERSION': meson.project_version(),
    'PREFIX': '/'.join(up_to_prefix),
    'INCLUDEDIR': get_option('includedir'),
    'BINDIR': get_option('bindir'),
    'LIBDIR': library_dir,
    'HAVE_BLAS': have_blas.to_int(),
    'CPP_RUNTIME': cpp_runtime,
  }
  if library_dir.startswith('/')
    cmake_values += {'PREFIX': get_option('prefix')}
  endif
  foreach name : ['evenly-config.cmake', 'evenly-config-version.cmake']
    configure_file(input: name + '.in', output: name, configuration: cmake_values,
      format: 'cmake@', install_dir: cmake_dir)
  endforeach
endif
