if windows
  cli_system_sources = files('windows_files.cpp', 'windows_process.cpp')
  cli_resources = import('windows').compile_resources('evenly.rc',
    include_directories: include_directories('.'), depend_files: 'evenly.manifest')
else
  cli_system_sources = files('posix_files.cpp', 'posix_process.cpp')
  cli_resources = []
endif
