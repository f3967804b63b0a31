option: deepmotion
model_dir: null
