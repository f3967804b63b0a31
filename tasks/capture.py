"""Fit the skeleton to the landmarks."""

from vidanimator.body.motion import Motion
from vidanimator.capture.fit import fit_motion
from vidanimator.capture.landmarks import Landmarks
from vidanimator.reporting import Reporter


def run(reporter: Reporter, landmarks: Landmarks, fps: float) -> Motion:
    return fit_motion(landmarks, fps, reporter)
