option: none
feet: false
floor: false
arms: false
touch: false
sway: 0
