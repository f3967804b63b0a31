option: fast
model_dir: null
