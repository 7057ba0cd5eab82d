logger = executable('logger', 'logger.c', dependencies: evenly_dep, link_language: 'c')
