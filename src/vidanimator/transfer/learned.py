"""The paper's transfer: a network predicts each part's rigid transform, with no skeleton on either side."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from jaxtyping import Float

from vidanimator.model.animation import Animation, bone_transforms
from vidanimator.model.character import Character, stand_upright
from vidanimator.model.human.body import load_human
from vidanimator.model.human.joints import PARENTS
from vidanimator.model.kinematics import local_to_world
from vidanimator.model.mesh import Mesh
from vidanimator.model.motion import Motion
from vidanimator.model.rig import Rig
from vidanimator.model.rigid import fit_rigid
from vidanimator.model.sampling import sample_surfaces
from vidanimator.networks.devices import choose_device
from vidanimator.networks.weight_files import load_weights
from vidanimator.rigging.predict import predict_rig
from vidanimator.seed import SEED
from vidanimator.transfer.geometric import follow_path
from vidanimator.transfer.learned_network import POINTS, Shapes, TransferNetwork, make_shapes
from vidanimator.transfer.skinning import build_skin

WEIGHTS_FILE = Path(__file__).with_name("learned.npz")
BLOCK = 128  # frames at once
FRAME_SECONDS = 0.002  # that the network takes for a frame, on two CPU cores
LEAN = 0.002  # heights: steadies the turn of a human part that has few samples


@dataclass(frozen=True)
class HumanSource:
    """Samples of the human mesh, in heights. `rest` has the weights that the rigging network predicts for it."""

    rest: Shapes
    points: Float[np.ndarray, "points 3"]
    skinning: Float[np.ndarray, "points joints"]  # the mesh's own weights, by which it is posed
    joints: Float[np.ndarray, "joints 3"]

    def pose(self, rotations: np.ndarray, shifts: np.ndarray | float = 0.0) -> tuple[Shapes, torch.Tensor]:
        """The posed samples, and the rotation of each predicted part as the mesh alone shows it."""
        offsets = np.tile(self.joints - self.joints[list(PARENTS)], (len(rotations), 1, 1)) + shifts
        transforms = bone_transforms(self.joints, *local_to_world(PARENTS, rotations, offsets))
        places = np.column_stack([self.points, np.ones(len(self.points))])
        posed = np.einsum("fjab,pjb->fpa", transforms, self.skinning[..., None] * places[:, None], optimize=True)
        posed -= posed.mean(axis=1, keepdims=True)
        turns: list[np.ndarray] = []
        for column, parent in zip(self.rest.weights[0].numpy().T, PARENTS, strict=True):
            lean = LEAN**2 * turns[parent] if turns else 0.0
            turns.append(fit_rigid(self.points, posed, column.astype(float) ** 4 + 1e-12, lean)[..., :3])
        weights, neighbours = (each.expand(len(posed), -1, -1) for each in (self.rest.weights, self.rest.neighbours))
        return Shapes(torch.tensor(posed).float(), weights, neighbours), torch.tensor(np.stack(turns, 1)).float()


@cache
def human_source() -> HumanSource:
    human = load_human()
    character = stand_upright(Mesh(human.vertices, human.faces), "y", "z")
    surface = sample_surfaces(human.vertices, human.faces, 2 * POINTS, np.random.default_rng(SEED))[0]
    predicted = surface.interpolate(predict_rig(character).weights[character.welds])
    points = surface.points / character.height
    rest = make_shapes(points[None], predicted[None])
    return HumanSource(rest, points, surface.interpolate(human.weights), human.joints / character.height)


def transfer_learned(
    motion: Motion, character: Character, rig: Rig, weights_file: Path = WEIGHTS_FILE, device: str = "auto"
) -> Animation:
    skin, source = build_skin(character, rig), human_source()
    surface = sample_surfaces(character.points, character.faces, POINTS, np.random.default_rng(SEED))[0]
    target = make_shapes(surface.points[None], surface.interpolate(rig.weights)[None])
    place = choose_device(device, motion.frames * FRAME_SECONDS)
    network = load_weights(TransferNetwork(), weights_file, place)
    # The network sees the human with its hips unturned; their turn is put back afterwards.
    rotations = motion.rotations.copy()
    rotations[:, 0] = [0, 0, 0, 1]
    shifts = np.zeros((*rotations.shape[:2], 3)) if motion.shifts is None else motion.shifts
    shifts = shifts * source.joints[0, 1] / motion.rest[0, 1]
    blocks = []
    with torch.inference_mode():
        for first in range(0, motion.frames, BLOCK):
            posed, seen = source.pose(rotations[first : first + BLOCK], shifts[first : first + BLOCK])
            blocks.append(network(source.rest.to(place), posed.to(place), seen.to(place), target.to(place)))
    part_turns, part_shifts = (torch.cat(pieces).cpu().double().numpy() for pieces in zip(*blocks, strict=True))

    # A part that the character lacks has nothing to be predicted from, and moves with its host.
    hosts, parts = skin.hosts or skin.parents, list(skin.parts)
    present = target.weights[0].sum(dim=0).numpy() > 0.2
    parts[0] = int(np.argmax(present))
    for bone in skin.carried_by(0)[1:]:
        parts[bone] = parts[bone] if present[parts[bone]] else parts[hosts[bone]]
    heads = skin.heads / character.height - surface.points.mean(axis=0)
    positions = np.einsum("fbij,bj->fbi", part_turns[:, parts], heads) + part_shifts[:, parts]
    hips = motion.world()[0][:, 0]
    turns, positions = hips[:, None] @ part_turns[:, parts], character.height * positions @ hips.swapaxes(1, 2)
    positions = follow_path(skin, character.mesh.vertices, motion, turns, positions)
    return Animation.from_world(skin, motion.fps, motion.start, turns, positions)
