option: keyframes
