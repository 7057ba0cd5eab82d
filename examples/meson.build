# The checks in .ci/ run these, built against an installed library.
executable('fit', 'c/fit.c', dependencies: evenly_dep)
executable('score', 'c/score.c', dependencies: evenly_dep)
executable('select', 'c/select.c', dependencies: evenly_dep)
executable('table', 'c/table.c', dependencies: evenly_dep)
executable('weigh', 'cpp/weigh.cpp', dependencies: evenly_dep)
static_library('choose', 'wasm/choose.c', include_directories: public_include)
subdir('devices')
