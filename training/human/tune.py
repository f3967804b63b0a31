"""The sample dance's music: a marimba over a bass and drums, synthesised."""

from pathlib import Path

import numpy as np
from jaxtyping import Float
from scipy.io import wavfile

from training.human.choreography import BEAT, BEATS

RATE = 48_000  # samples a second
# Semitones above middle C on each half beat; None rests. The run up in the last bars follows the jump.
MELODY = (
    *(7, None, 12, 7, 9, None, 7, 4),
    *(5, 9, 12, None, 14, None, 12, 9),
    *(11, 14, 11, 14, 11, 14, 7, None),
    *(12, 19, None, 7, 16, None, 12, None),
)
BASS = (-24, -19, -17, -24)  # for each bar


def write_tune(path: Path) -> None:
    sound = np.zeros(round((BEATS * BEAT + 1) * RATE))
    time = np.arange(RATE // 2) / RATE
    hiss = np.diff(np.random.default_rng(0).normal(size=len(time) + 1))

    def play(beat: float, wave: Float[np.ndarray, " samples"], ring: float) -> None:
        first = round(beat * BEAT * RATE)
        sound[first : first + len(time)] += wave * np.exp(-time / ring) * np.minimum(time / 0.002, 1)

    def tone(semitones: float) -> Float[np.ndarray, " samples"]:
        return np.sin(2 * np.pi * 261.63 * 2 ** (semitones / 12) * time)

    for half, note in enumerate(MELODY):
        if note is not None:
            play(half / 2, 0.3 * tone(note), 0.11)
            play(half / 2, 0.08 * tone(note + 24), 0.03)
    for beat in range(BEATS):
        note = BASS[beat // 4] + 7 * (beat % 2)
        play(beat, 0.35 * np.sin(2 * np.pi * (50 * time - 2 * np.exp(-time / 0.02))), 0.06)
        play(beat + 0.5, 0.22 * tone(note) + 0.1 * tone(note + 12), 0.1)
        play(beat + 0.5, 0.015 * hiss, 0.02)
    wavfile.write(path, RATE, (32767 * 0.6 * sound / np.abs(sound).max()).astype(np.int16))
