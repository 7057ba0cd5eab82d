project('app', 'c')

evenly = dependency('evenly', fallback: 'evenly', default_options: ['program=false', 'blas=disabled'])
executable('fit', 'fit.c', dependencies: evenly)
