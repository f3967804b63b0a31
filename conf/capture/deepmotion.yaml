option: deepmotion
