if have_blas
  shared_module('reducers', 'reducers.cpp', name_prefix: '', name_suffix: 'so',
    include_directories: [private_include, include_directories('..')], dependencies: evenly_dep,
    build_by_default: false)
endif
