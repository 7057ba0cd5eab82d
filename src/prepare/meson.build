core_sources += files('jacobi.cpp', 'pca_iteration.cpp', 'pca_plain.cpp', 'reducer.cpp',
  'umap_map.cpp')
core_sources += files('axes.cpp', 'axes_fitter.cpp', 'column_stats.cpp', 'gram.cpp', 'mixture.cpp',
  'mixture_fit.cpp', 'reduction.cpp', 'reduction_fitter.cpp', 'sample.cpp')
