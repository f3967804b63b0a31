"""Which way a mesh's file has it standing and facing."""

from pathlib import Path

import numpy as np
import torch

from vidanimator.model.axes import CONVENTION, DIRECTIONS, ORIENTATIONS
from vidanimator.model.mesh import Mesh
from vidanimator.model.sampling import sample_surfaces
from vidanimator.networks.devices import choose_device
from vidanimator.networks.weight_files import load_weights
from vidanimator.reporting import SILENT, Reporter
from vidanimator.rigging.cloud import SAMPLES, make_cloud
from vidanimator.rigging.encoder import make_batch
from vidanimator.rigging.networks import OrientationNetwork
from vidanimator.seed import SEED

WEIGHTS_FILE = Path(__file__).with_name("orientation.npz")
# The way that files usually face, for each up axis: Z-up programs have characters face -Y.
USUAL_FORWARD = {"y": "z", "z": "-y", "x": "z", "-y": "z", "-z": "y", "-x": "z"}
# How much each up axis is believed beforehand. Files are Y up or Z up, so any other needs strong evidence.
UP_PRIOR = {"y": 1.0, "z": 0.5, "x": 0.05, "-y": 0.01, "-z": 0.01, "-x": 0.05}
SURE = 0.7  # probability from which a guess is taken
RULED_OUT = 0.1  # probability under which the usual axis is not kept, even in doubt


def settle_axes(
    mesh: Mesh, up: str, forward: str, reporter: Reporter = SILENT, device: str = "auto"
) -> tuple[str, str]:
    """Replace `auto` with an axis. A guess that turns the mesh is reported, and so is doubt."""
    if "auto" not in (up, forward):
        return up, forward
    odds = {
        axes: chance * UP_PRIOR[axes[0]]
        for axes, chance in orientation_odds(mesh, device=device).items()
        if up in ("auto", axes[0]) and forward in ("auto", axes[1])
    }
    ups = {axis: sum(chance for axes, chance in odds.items() if axes[0] == axis) for axis in DIRECTIONS}
    found_up, sure_of_up = _choose(ups, CONVENTION[0] if ups[CONVENTION[0]] else "z")
    forwards = {axes[1]: chance for axes, chance in odds.items() if axes[0] == found_up}
    found_forward, sure_of_forward = _choose(forwards, USUAL_FORWARD[found_up])
    taken = f"character.up={found_up} character.forward={found_forward}"
    if not (sure_of_up and sure_of_forward):
        doubt = "the character faces" if sure_of_up else "is up for the character"
        reporter.warn(f"It is not clear which way {doubt}, so {taken} is assumed; set them if wrong.")
    elif (found_up, found_forward) != CONVENTION:
        reporter.warn(f"The character was turned to stand upright and face forward ({taken}); set them if wrong.")
    return found_up, found_forward


def orientation_odds(
    mesh: Mesh, weights_file: Path = WEIGHTS_FILE, device: str = "auto"
) -> dict[tuple[str, str], float]:
    """The probability of each (up, forward).

    The network sees the mesh in all 24 orientations, so the answer does not depend on the one that it came in.
    """
    cloud = make_cloud(sample_surfaces(mesh.vertices, mesh.faces, SAMPLES, np.random.default_rng(SEED))[0])
    turns, directions = np.array(list(ORIENTATIONS.values())), np.array(list(DIRECTIONS.values()))
    place = choose_device(device)
    with torch.inference_mode():
        views = make_batch([cloud.mapped(turn) for turn in turns], place)
        answers = load_weights(OrientationNetwork(), weights_file, place)(views).softmax(dim=-1).cpu().numpy()
    # Each view's answer, in the file's own axes.
    ups, forwards = np.einsum("vra,vaf->rvf", answers, directions @ turns @ directions.T > 0.5)
    # The facing is read from the views in which that up axis is up.
    upright = np.array([[view[0] == axis for view in ORIENTATIONS] for axis in DIRECTIONS])
    names, facing = list(DIRECTIONS), upright @ forwards / 4
    return {
        (up, forward): float(ups[:, names.index(up)].mean() * facing[names.index(up), names.index(forward)]) + 1e-12
        for up, forward in ORIENTATIONS
    }


def _choose(odds: dict[str, float], usual: str) -> tuple[str, bool]:
    best = max(odds, key=lambda axis: odds[axis])
    total = sum(odds.values())
    sure = odds[best] >= SURE * total
    return (best if sure or odds.get(usual, 0) < RULED_OUT * total else usual), sure
