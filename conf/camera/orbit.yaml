option: orbit
pitch: 9
