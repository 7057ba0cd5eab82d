project('app', 'c', default_options: ['buildtype=release'])

evenly = dependency('evenly', fallback: 'evenly',
  default_options: ['program=false', 'blas=disabled'])
executable('fit', 'fit.c', dependencies: evenly)
