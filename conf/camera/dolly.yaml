option: dolly
yaw: 0
pitch: 7
distance: 1
keyframes: null
