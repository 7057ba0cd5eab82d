openblas_dep = dependency('openblas', required: get_option('blas'), include_type: 'system')
xtensor_dep = dependency('xtensor', version: ['>=0.24', '<0.27'], required: get_option('blas'),
  include_type: 'system')

# xtensor-blas is headers alone, installed beside xtensor's, and has no pkg-config file.
have_blas = openblas_dep.found() and xtensor_dep.found() and cpp.has_header(
  'xtensor-blas/xblas.hpp', dependencies: xtensor_dep, required: get_option('blas'))

if have_blas
  learn_sources = files(
    'algebra.cpp',
    'covariance.cpp',
    'fitter.cpp',
    'minimizer.cpp',
    'pca_fit.cpp',
    'probe.cpp',
    'umap_fit.cpp',
    'umap_layout.cpp',
  )
  # Without NDEBUG, the LAPACK wrappers print.
  parts += static_library('evenly_learn', learn_sources,
    cpp_args: core_args + config_args + ['-DEVENLY_HAVE_BLAS=1', '-DNDEBUG'],
    include_directories: [public_include, private_include],
    gnu_symbol_visibility: 'inlineshidden',
    dependencies: [openblas_dep, xtensor_dep],
  )
  library_deps += openblas_dep
endif
