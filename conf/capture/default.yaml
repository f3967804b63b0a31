option: default
