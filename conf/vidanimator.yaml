# What Hydra composes, in order. schema/ gives each key's type, range and default, and docs/project-file.md its meaning.
defaults:
  - vidanimator_schema
  - capture: default
  - transfer: geometric
  - polish: default
  - camera: follow
  - vidanimator_project  # the user's file, with its own defaults list
