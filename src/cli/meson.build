# The library installs without the program's packages. They are required only by a build that tests
# the program, that asks for its Parquet files, or that wants everything (--auto-features=enabled).
cli_required = (get_option('tests') or get_option('parquet').enabled()
  or get_option('auto_features').enabled())
cli_deps = [dependency('threads'), dependency('zlib', include_type: 'system', required: cli_required)]
cli_missing = cli_deps[-1].found() ? [] : ['zlib']
# These are headers alone, which is all that a cross build can find of them.
foreach name, header : {'CLI11': 'CLI/CLI.hpp', 'nlohmann_json': 'nlohmann/json.hpp',
    'FastFloat': 'fast_float/fast_float.h'}
  cli_deps += dependency(name, include_type: 'system', required: false,
    modules: name == 'FastFloat' ? ['FastFloat::fast_float'] : [])
  if not cpp.has_header(header, dependencies: cli_deps[-1], required: cli_required)
    cli_missing += name
  endif
endforeach
if cli_missing.length() > 0
  warning('The evenly program is left out, because these were not found:',
    ', '.join(cli_missing) + '. The library does not need them.')
  subdir_done()
endif
cli_args = ['-D_FILE_OFFSET_BITS=64']

subdir('parquet')
subdir('system')

# Most of a file's compile goes on the same standard headers, so several are compiled as one. Their
# private names must therefore differ.
together = ['unity=on', 'unity_size=14']

# Reading and writing files. The hot loops are here.
cli_file_sources = files(
  'data/columns.cpp',
  'data/features.cpp',
  'data/labels.cpp',
  'files/cells.cpp',
  'files/column_builder.cpp',
  'files/dialect.cpp',
  'files/growing_file.cpp',
  'files/gzip.cpp',
  'files/header_width.cpp',
  'files/helpers.cpp',
  'files/input.cpp',
  'files/inputs.cpp',
  'files/joined_table.cpp',
  'files/later_header.cpp',
  'files/layout.cpp',
  'files/lines.cpp',
  'files/lock.cpp',
  'files/mapping.cpp',
  'files/npy_header.cpp',
  'files/npy_table.cpp',
  'files/npy_values.cpp',
  'files/numbers.cpp',
  'files/output.cpp',
  'files/parquet_table.cpp',
  'files/plain_rows.cpp',
  'files/read_ahead.cpp',
  'files/records.cpp',
  'files/row_reader.cpp',
  'files/splitter.cpp',
  'files/stack.cpp',
  'files/table.cpp',
  'files/text_table.cpp',
  'files/waiting.cpp',
  'files/writers.cpp',
  'stream/attachment.cpp',
  'stream/held_rows.cpp',
  'text.cpp',
)
cli_files = static_library('cli_files', cli_file_sources, cli_system_sources,
  cpp_args: cli_args,
  include_directories: public_include,
  dependencies: cli_deps,
  override_options: together + ['optimization=2'],
)
cli_files_dep = declare_dependency(
  link_with: cli_files,
  include_directories: [include_directories('.'), public_include],
  dependencies: [cli_deps, cli_parquet_dep, evenly_dep],
)

cli_sources = files(
  'arguments.cpp',
  'audit/audited.cpp',
  'command_line.cpp',
  'commands/audit.cpp',
  'commands/bounds.cpp',
  'commands/collect.cpp',
  'commands/convert.cpp',
  'commands/fit.cpp',
  'commands/info.cpp',
  'commands/merge.cpp',
  'commands/risk.cpp',
  'commands/sample.cpp',
  'commands/score.cpp',
  'commands/select.cpp',
  'commands/transform.cpp',
  'commands/tune.cpp',
  'commands/weigh.cpp',
  'data/dataset.cpp',
  'data/lists.cpp',
  'data/targets.cpp',
  'help.cpp',
  'job.cpp',
  'main.cpp',
  'models/describe.cpp',
  'models/model.cpp',
  'models/modelled.cpp',
  'models/options.cpp',
  'models/outside.cpp',
  'models/shortcut.cpp',
  'progress.cpp',
  'report/command.cpp',
  'report/distribution.cpp',
  'report/figures.cpp',
  'report/gather.cpp',
  'report/html.cpp',
  'report/kept_sections.cpp',
  'report/page.cpp',
  'report/plot.cpp',
  'report/risk_sections.cpp',
  'report/verdict.cpp',
  'risk/compared.cpp',
  'risk/terms.cpp',
  'selection/draws.cpp',
  'selection/kept_rows.cpp',
  'selection/quotas.cpp',
  'selection/selected.cpp',
  'stream/collector.cpp',
  'stream/keeper.cpp',
  'stream/kept_output.cpp',
  'stream/outlet.cpp',
  'stream/replay.cpp',
  'stream/row_stream.cpp',
  'stream/stream_labels.cpp',
  'summary.cpp',
  'summary_json.cpp',
)

# The rest only passes work to the library, so it is built for a short compile.
evenly_program = executable('evenly', cli_sources, cli_resources,
  cpp_args: cli_args,
  dependencies: cli_files_dep,
  override_options: together + ['optimization=1'],
  install: not meson.is_subproject(),
)
