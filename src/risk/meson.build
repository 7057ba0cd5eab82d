core_sources += files(
  'betting.cpp',
  'entropy.cpp',
  'finetuning.cpp',
  'losses.cpp',
  'pareto.cpp',
  'report.cpp',
  'theorems.cpp',
  'wasserstein.cpp',
  'worst_case.cpp',
  'zero_one.cpp',
)
