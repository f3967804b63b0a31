option: orbit
yaw: 0
pitch: 9
distance: 1
keyframes: null
