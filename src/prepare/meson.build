core_sources += files('jacobi.cpp', 'pca_iteration.cpp', 'pca_plain.cpp', 'reducer.cpp',
  'umap_map.cpp',
  'vocabulary.cpp', 'vocabulary_fitter.cpp', 'reduction.cpp', 'reduction_fitter.cpp')
core_sources += files('axes.cpp', 'axes_fitter.cpp', 'axes_gaps.cpp', 'axes_joint.cpp', 'axes_rank.cpp',
  'axes_scales.cpp', 'axes_shapes.cpp', 'axes_work.cpp', 'column_stats.cpp', 'gram.cpp',
  'mixture.cpp', 'mixture_fit.cpp')
core_sources += files('preparation.cpp', 'sample.cpp')
