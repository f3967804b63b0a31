option: follow
