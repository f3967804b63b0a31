"""The detect stage: everyone's landmarks, and the camera's turn, in each frame of a video."""
