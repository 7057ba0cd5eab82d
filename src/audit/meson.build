core_sources += files('bins.cpp', 'clusters.cpp', 'condition.cpp', 'cuts.cpp', 'evidence.cpp',
  'interval.cpp', 'job_judge.cpp', 'job_layout.cpp', 'job_steps.cpp', 'scan.cpp', 'search.cpp',
  'words.cpp')
