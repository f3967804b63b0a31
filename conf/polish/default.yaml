option: default
feet: true
floor: true
arms: true
