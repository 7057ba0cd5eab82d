unit_tests += {'saved_models': files('saved_models.cpp')}
test('older_structs', executable('older_structs', 'older_structs.c', dependencies: evenly_dep))
