if have_blas
  shared_module('reducers', 'reducers.cpp', name_prefix: '', name_suffix: 'so',
    include_directories: [private_include, include_directories('..')], dependencies: evenly_dep,
    build_by_default: false)
endif
if host_machine.cpu_family() == 'x86_64'
  shared_module('peak', 'peak.cpp', name_prefix: '', include_directories: public_include)
endif
foreach name : ['decision', 'drift', 'steps']
  executable(name, name + '.cpp', include_directories: private_include, dependencies: evenly_dep)
endforeach
