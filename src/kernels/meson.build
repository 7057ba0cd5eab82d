core_sources += files('dispatch.cpp', 'scalar.cpp')

# name: [xsimd's architecture, tile outputs, tile vectors, compiler flags]
simd_sets = {
  'x86_64': {
    'sse2': ['sse2', 4, 2, []],
    'avx2': ['fma3<xsimd::avx2>', 4, 3, ['-mavx2', '-mfma', '-mf16c']],
    'avx512': ['avx512f', 8, 3, ['-mavx512bw', '-mavx512cd', '-mavx512dq', '-mfma']],
  },
  'aarch64': {'neon': ['neon64', 4, 4, []]},
}.get(host_machine.cpu_family(), {})

# GCC 12 warns about its own AVX-512 headers.
quiet_intrinsics = cpp.get_supported_arguments('-Wno-uninitialized', '-Wno-maybe-uninitialized')

# On Windows GCC aligns its stack to 16 bytes, and then saves wider vectors there as if aligned.
unaligned_moves = windows and cpp.get_id() == 'gcc' ? ['-Wa,-muse-unaligned-vector-move'] : []

if simd_sets.keys() != []
  # A cross build has no package file for it, so the header itself gives the version.
  xsimd_dep = dependency('xsimd', include_type: 'system', required: false)
  xsimd_config = 'xsimd/config/xsimd_config.hpp'
  cpp.has_header(xsimd_config, dependencies: xsimd_dep, required: true)
  xsimd_version = []
  foreach part : ['MAJOR', 'MINOR']
    xsimd_version += cpp.get_define('XSIMD_VERSION_' + part, dependencies: xsimd_dep,
      prefix: '#include <@0@>'.format(xsimd_config))
  endforeach
  assert('.'.join(xsimd_version).version_compare('>=8.1'),
    'evenly needs xsimd 8.1 or later, and found ' + '.'.join(xsimd_version))
endif

foreach name, set : simd_sets
  # An archive's members need distinct names.
  source = configure_file(input: 'simd.cpp', output: 'simd_@0@.cpp'.format(name), copy: true)
  parts += static_library('evenly_' + name, source,
    cpp_args: core_args + set[3] + quiet_intrinsics + unaligned_moves + [
      '-Dxsimd=xsimd_' + name,
      '-DEVENLY_SIMD_ARCH=' + set[0],
      '-DEVENLY_TILE_OUTPUTS=@0@'.format(set[1]),
      '-DEVENLY_TILE_VECTORS=@0@'.format(set[2]),
      '-DEVENLY_TABLE=@0@_kernels'.format(name),
      '-DEVENLY_TABLE_ID=EVENLY_KERNELS_' + name.to_upper(),
      '-DNDEBUG',
    ],
    include_directories: [public_include, private_include],
    dependencies: xsimd_dep,
    gnu_symbol_visibility: 'inlineshidden',
    override_options: ['optimization=2'],
  )
endforeach
