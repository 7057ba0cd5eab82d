if not get_option('program')
  subdir_done()
endif

test('cli_files', executable('test_cli_files',
  files('kept_lines.cpp', 'matching.cpp', 'npy_tables.cpp', 'text_pieces.cpp', 'text_tables.cpp',
    'verdicts.cpp', '../../src/cli/report/distribution.cpp', '../../src/cli/report/verdict.cpp'),
  dependencies: [cli_files_dep, test_dep],
  override_options: ['optimization=0'],
), timeout: 600)

# These start the program themselves, so a cross build cannot run them.
if not meson.is_cross_build()
  test('cli_program', find_program('python3'),
    args: ['-B', '-m', 'unittest', 'discover', '-s', meson.current_source_dir()],
    env: {'EVENLY_PROGRAM': evenly_program.full_path()},
    depends: evenly_program,
    timeout: 600,
  )
endif
