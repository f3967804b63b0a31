option: transparent
path: null
scale: 1.0
spot: null
