if get_option('blas').disabled()
  subdir_done()
endif

openblas_dep = dependency('openblas', required: false, include_type: 'system')
blas_dir = ''
if openblas_dep.found()
  blas_dir = openblas_dep.get_variable(pkgconfig: 'libdir', default_value: '')
else
  # Some systems, such as Fedora, have no package file for it. xtensor-blas declares its calls.
  openblas_dep = cpp.find_library('openblas', required: get_option('blas'))
endif
xtensor_dep = dependency('xtensor', version: '>=0.24', required: get_option('blas'),
  include_type: 'system')
# From 0.27 on it needs C++20, which only the one file that includes it gets.
xtensor_std = xtensor_dep.found() and xtensor_dep.version().version_compare('>=0.27') ? '20' : '17'

# xtensor-blas is headers alone, installed beside xtensor's, and has no pkg-config file.
have_blas = openblas_dep.found() and xtensor_dep.found() and cpp.has_header(
  'xtensor-blas/xblas.hpp', dependencies: xtensor_dep, required: get_option('blas'))

if have_blas
  core_sources += files('covariance.cpp', 'fitter.cpp', 'minimizer.cpp', 'pca_fit.cpp', 'probe.cpp',
    'umap_fit.cpp', 'umap_layout.cpp')
  # Without NDEBUG, the LAPACK wrappers print.
  parts += static_library('evenly_algebra', 'algebra.cpp',
    cpp_args: core_args + config_args + ['-DNDEBUG'],
    include_directories: [public_include, private_include],
    gnu_symbol_visibility: 'inlineshidden',
    dependencies: [openblas_dep, xtensor_dep],
    override_options: ['cpp_std=c++' + xtensor_std],
  )
  library_deps += openblas_dep
endif
