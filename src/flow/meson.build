core_sources += files('adam.cpp', 'backprop.cpp', 'flow.cpp', 'half_weights.cpp', 'plan.cpp',
  'point.cpp', 'structure.cpp', 'trainer.cpp')
