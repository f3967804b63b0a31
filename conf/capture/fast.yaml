option: fast
