core_sources += files('dispatch.cpp', 'scalar.cpp')

# name: [xsimd's architecture, tile outputs, tile vectors, compiler flags]
simd_sets = {
  'x86_64': {
    'sse2': ['sse2', 4, 2, []],
    'avx2': ['fma3<xsimd::avx2>', 4, 3, ['-mavx2', '-mfma', '-mf16c']],
    'avx512': ['avx512f', 8, 3, ['-mavx512f', '-mavx512bw', '-mfma']],
  },
  'aarch64': {'neon': ['neon64', 4, 4, []]},
}.get(host_machine.cpu_family(), {})

# GCC 12 warns about its own AVX-512 headers.
quiet_intrinsics = cpp.get_supported_arguments('-Wno-uninitialized', '-Wno-maybe-uninitialized')

foreach name, set : simd_sets
  # xsimd is headers only, so the build machine's copy serves a cross build too.
  xsimd_dep = dependency('xsimd', version: '>=8.1', include_type: 'system', required: false)
  if not xsimd_dep.found()
    cpp.check_header('xsimd/xsimd.hpp', required: true)
  endif
  # An archive's members need distinct names.
  source = configure_file(input: 'simd.cpp', output: 'simd_@0@.cpp'.format(name), copy: true)
  parts += static_library('evenly_' + name, source,
    cpp_args: core_args + set[3] + quiet_intrinsics + [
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
