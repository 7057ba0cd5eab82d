core_sources += files(
  'betting.cpp',
  'box_distances.cpp',
  'entropy.cpp',
  'finetuning.cpp',
  'lipschitz.cpp',
  'losses.cpp',
  'pareto.cpp',
  'report.cpp',
  'theorems.cpp',
  'wasserstein.cpp',
  'worst_case.cpp',
  'zero_one.cpp',
)
