option: default
model_dir: null
