# Arrow's flags reach only these files, so that turning Parquet on compiles nothing else anew.
parquet = dependency('parquet', version: '>=15', required: get_option('parquet'),
  method: 'pkg-config', include_type: 'system')
cli_parquet_dep = declare_dependency(
  link_with: static_library('cli_parquet',
    parquet.found() ? files('read.cpp', 'write.cpp') : files('absent.cpp'),
    include_directories: [include_directories('..'), public_include],
    dependencies: parquet,
    override_options: ['optimization=1'] + (parquet.found() ? ['cpp_std=c++20'] : []),
  ),
)
