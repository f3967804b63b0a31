option: learned
