option: geometric
