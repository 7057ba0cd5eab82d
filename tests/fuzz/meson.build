# Each target replays its corpus as a test. With -Dfuzz=true it is a libFuzzer program instead.
fuzz_targets = {'model': evenly_dep, 'collector': evenly_dep, 'table': evenly_dep}
if get_option('program')
  fuzz_targets += {'csv': cli_files_dep, 'gzip': cli_files_dep, 'npy': cli_files_dep}
endif

fuzz_include = [private_include, include_directories('..')]
replay = static_library('replay', 'replay.cpp', include_directories: fuzz_include,
  override_options: ['optimization=0'])

foreach name, target_dep : fuzz_targets
  program = executable('fuzz_' + name, name + '.cpp',
    include_directories: fuzz_include,
    cpp_args: '-DEVENLY_TESTS_DIR="@0@"'.format(meson.project_source_root() / 'tests'),
    dependencies: target_dep,
    link_with: get_option('fuzz') ? [] : replay,
    link_args: get_option('fuzz') ? '-fsanitize=fuzzer' : [],
    override_options: ['optimization=1'],
  )
  if not get_option('fuzz')
    test('corpus_' + name, program, args: meson.current_source_dir() / 'corpus' / name)
  endif
endforeach
