cli_deps = [
  dependency('CLI11', include_type: 'system'),
  dependency('nlohmann_json', include_type: 'system'),
  cpp.find_library('csv', has_headers: 'csv.h'),
]
cli_args = ['-D_FILE_OFFSET_BITS=64']

# Reading and writing files. This part calls nothing in the library, and its loops are the hot ones.
cli_file_sources = files(
  'data/columns.cpp',
  'data/ids.cpp',
  'data/labels.cpp',
  'files/dialect.cpp',
  'files/input.cpp',
  'files/layout.cpp',
  'files/npy_header.cpp',
  'files/npy_table.cpp',
  'files/npy_values.cpp',
  'files/numbers.cpp',
  'files/output.cpp',
  'files/records.cpp',
  'files/table.cpp',
  'files/text_table.cpp',
  'files/writers.cpp',
  'text.cpp',
)
cli_files = static_library('cli_files', cli_file_sources,
  cpp_args: cli_args,
  include_directories: public_include,
  dependencies: cli_deps,
  override_options: ['optimization=2'],
)
cli_files_dep = declare_dependency(
  link_with: cli_files,
  include_directories: [include_directories('.'), public_include],
  dependencies: cli_deps,
)

cli_sources = files(
  'arguments.cpp',
  'command_line.cpp',
  'commands/collect.cpp',
  'commands/fit.cpp',
  'commands/info.cpp',
  'commands/risk.cpp',
  'commands/sample.cpp',
  'commands/score.cpp',
  'commands/select.cpp',
  'commands/transform.cpp',
  'commands/tune.cpp',
  'commands/weigh.cpp',
  'data/dataset.cpp',
  'data/lists.cpp',
  'job.cpp',
  'main.cpp',
  'models/describe.cpp',
  'models/fit.cpp',
  'models/model.cpp',
  'models/options.cpp',
  'models/outside.cpp',
  'progress.cpp',
  'report/command.cpp',
  'report/distribution.cpp',
  'report/figures.cpp',
  'report/gather.cpp',
  'report/html.cpp',
  'report/page.cpp',
  'report/plot.cpp',
  'report/verdict.cpp',
  'stream/collector.cpp',
  'stream/row_stream.cpp',
  'summary.cpp',
  'summary_json.cpp',
)

# The rest only passes work to the library, so it is built for a short compile.
evenly_program = executable('evenly', cli_sources,
  cpp_args: cli_args,
  dependencies: [cli_files_dep, evenly_dep],
  override_options: ['optimization=1'],
  install: not meson.is_subproject(),
)
