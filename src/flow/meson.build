core_sources += files('backprop.cpp', 'flow.cpp', 'plan.cpp', 'point.cpp', 'structure.cpp', 'trainer.cpp')
core_sources += files('adam.cpp')
