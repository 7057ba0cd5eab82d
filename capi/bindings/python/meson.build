# What a wheel holds beside the program: the package, with the shared library inside it.

package_dir = import('python').find_installation().get_install_dir(pure: false) / 'evenly'

install_subdir('evenly',
  install_dir: package_dir,
  strip_directory: true,
  exclude_directories: ['__pycache__', 'risk/__pycache__'],
)

# A wheel cannot hold symbolic links, so this copy has no version in its name.
shared_library('evenly',
  objects: objects,
  dependencies: library_deps,
  link_args: trim_args,
  install: true,
  install_dir: package_dir,
)
