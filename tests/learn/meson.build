reducer_tests = files('pca_test.cpp')
if have_blas
  reducer_tests += files('umap_model_test.cpp', 'umap_test.cpp')
endif
unit_tests += {'learn': reducer_tests}
