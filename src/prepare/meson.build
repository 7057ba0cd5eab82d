core_sources += files('pca_iteration.cpp', 'pca_plain.cpp', 'reducer.cpp', 'umap_map.cpp')
