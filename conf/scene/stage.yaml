option: stage
path: null
scale: 1.0
spot: null
