# The core needs only the C library and libm. Contraction is off so that the compiler cannot make a
# result depend on where a function was inlined.
core_args = [
  '-fno-exceptions',
  '-fno-rtti',
  '-fno-threadsafe-statics',
  '-fno-math-errno',
  '-ffp-contract=off',
  '-ffunction-sections',
  '-fdata-sections',
  '-U_GLIBCXX_ASSERTIONS',
]
config_args = get_option('poison_gaps') ? ['-DEVENLY_POISON_GAPS'] : []

# Each folder adds its files to core_sources, or an object library of its own to parts.
core_sources = []
parts = []
library_deps = [cpp.find_library('m', required: false)]
have_blas = false

subdir('base')
subdir('options')
subdir('naming')
subdir('table')
subdir('kernels')
subdir('flow')
subdir('prepare')
subdir('weights')
subdir('model')
subdir('select')
subdir('risk')
subdir('audit')
subdir('collect')
subdir('probe')
subdir('shortcut')
subdir('learn')
subdir('tune')

config_args += '-DEVENLY_HAVE_BLAS=@0@'.format(have_blas.to_int())
