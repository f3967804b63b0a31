"""Islands: connected regions that follow one part, and the tree in which they hang together."""

from dataclasses import dataclass

import numpy as np
from jaxtyping import Bool, Float, Int
from scipy import sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from vidanimator.model.character import Character
from vidanimator.model.human.joints import ARMS, JOINTS, LEGS, PARENTS, ancestors
from vidanimator.model.rig import Rig
from vidanimator.model.welding import components

SPECK = 5e-4  # of the surface: a smaller island moves with its surroundings
MOST_FURTHER = 64  # islands beyond the fitted ones; the smallest of any more are specks too
JOIN_GAP = 0.02  # heights: a loose piece this near the fitted region of its part belongs to it
SEAM_SHARE = 0.2  # of a part's points, those nearest a joint, that make its side of that joint
# How much a contact counts towards being a joint: between a limb's neighbouring parts, and between two limbs.
ANATOMICAL, ACCIDENTAL = 5.0, 0.05


@dataclass(frozen=True)
class Islands:
    of_point: Int[np.ndarray, " points"]
    parts: Int[np.ndarray, " islands"]
    areas: Float[np.ndarray, " islands"]
    fitted: Bool[np.ndarray, " islands"]  # holds the region that its part's joint was placed for
    touching: Bool[np.ndarray, "islands islands"]
    hosts: Int[np.ndarray, " islands"]  # the island that each hangs from; -1 for the root
    pivots: Float[np.ndarray, "islands 3"]  # where
    regular: Bool[np.ndarray, " islands"]  # hangs as the fitted skeleton has it


def find_islands(character: Character, rig: Rig) -> Islands:
    """Unedited regions keep the fitted joints. Any other island turns about its contact with its host."""
    labels, edges, point_areas = rig.labels, character.edges(), character.areas()
    of_point, parts, fitted = _partition(character, rig, labels, edges, point_areas)
    count, areas = len(parts), np.bincount(of_point, point_areas)

    crossing = edges[of_point[edges[:, 0]] != of_point[edges[:, 1]]]
    lengths = np.sqrt(point_areas[crossing].min(axis=1))
    lengths[character.pieces[crossing[:, 0]] != character.pieces[crossing[:, 1]]] *= 0.01
    sums = np.zeros((count, count, 4))
    middles = np.column_stack([character.points[crossing].mean(axis=1), np.ones(len(crossing))])
    np.add.at(sums, tuple(of_point[crossing].T), middles * lengths[:, None])
    sums += sums.swapaxes(0, 1).copy()
    contact = sums[..., 3]
    centres = sums[..., :3] / np.maximum(contact, 1e-300)[..., None]

    costs = np.divide(1, contact * _plausibility(parts), out=np.zeros_like(contact), where=contact > 0)
    costs[contact > 0] += 1
    root = min(range(count), key=lambda island: (_rank(parts[island]), not fitted[island], -areas[island]))
    regular_host, homes = np.full(count, -2), {int(parts[island]): island for island in np.flatnonzero(fitted)}
    for part, above in _intact_joints(character, rig, labels).items():
        if part in homes and (above < 0 or above in homes):
            island, host = homes[part], homes.get(above, -1)
            regular_host[island] = host
            if host >= 0:
                costs[island, host] = costs[host, island] = 0.5
                centres[island, host] = centres[host, island] = rig.joints[part]

    tree = csgraph.minimum_spanning_tree(sparse.csr_array(costs))
    hosts = csgraph.breadth_first_order(tree, root, directed=False)[1].clip(min=-1)
    regular, pivots = hosts == regular_host, centres[np.arange(count), hosts]
    own = of_point == root
    pivots[root] = rig.joints[parts[root]] if fitted[root] else np.average(character.points[own], 0, point_areas[own])
    return Islands(of_point, parts, areas, fitted, contact > 0, hosts, pivots, regular)


def _partition(
    character: Character, rig: Rig, labels: np.ndarray, edges: np.ndarray, areas: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each point's island, each island's part, and whether it is the fitted one."""
    points, unedited = character.points, rig.fitted == labels
    # Whatever was predicted as one part of one limb is one island, however many loose pieces it has.
    regions = np.where(unedited, labels + len(JOINTS) * rig.limbs.astype(int), -1)
    start, end = edges.T
    links = [edges[(labels[start] == labels[end]) & ~(unedited[start] & unedited[end])]]
    for region in np.unique(regions[unedited]):
        home = np.flatnonzero(regions == region)
        away = np.flatnonzero(~unedited & (labels == labels[home[0]]))
        if len(away := away[~np.isin(character.pieces[away], character.pieces[home])]):
            gaps = KDTree(points[home]).query(points[away], distance_upper_bound=JOIN_GAP)[0]
            home = np.concatenate([home, away[gaps < JOIN_GAP]])
        links.append(np.column_stack([home, np.full_like(home, home[0])]))
    groups = components(len(points), np.concatenate(links))
    fitted, sizes = np.bincount(groups, unedited & (rig.limbs == 0)) > 0, np.bincount(groups, areas)
    largest = np.argsort(np.where(fitted, 0, -sizes))[:MOST_FURTHER]
    kept = fitted.copy()
    kept[largest] |= (sizes[largest] > SPECK * areas.sum()) | (sizes[largest] == sizes.max())
    first = np.unique(groups, return_index=True)[1]
    if (specks := ~kept[groups]).any():
        groups[specks] = groups[~specks][KDTree(points[~specks]).query(points[specks])[1]]
    return (np.cumsum(kept) - 1)[groups], labels[first[kept]], fitted[kept]


def _intact_joints(character: Character, rig: Rig, labels: np.ndarray) -> dict[int, int]:
    """The fitted parts whose joint no edit has touched, each with the fitted part that it hangs from (-1: none)."""
    regions = {part: np.flatnonzero((rig.fitted == part) & (rig.limbs == 0)) for part in range(len(JOINTS))}
    present = [part for part, region in regions.items() if len(region)]

    def untouched(part: int, joint: int) -> bool:
        same = labels[regions[part]] == part
        if same.all():
            return True
        gaps = np.linalg.norm(character.points[regions[part]] - rig.joints[joint], axis=1)
        return bool(same[gaps <= np.quantile(gaps, SEAM_SHARE)].mean() > 0.5)

    intact, top = {}, min(present, key=_rank, default=-1)
    for part in present:
        above = next((joint for joint in ancestors(part) if joint in present), -1 if part == top else top)
        if untouched(part, part) and (above < 0 or untouched(above, part)):
            intact[part] = above
    return intact


def _rank(part: int) -> tuple[bool, int]:
    """The root is the lowest part of the spine, where there is one."""
    return (part in ARMS or part in LEGS or len(ancestors(part)) > 3, len(ancestors(part)))


def _plausibility(parts: np.ndarray) -> Float[np.ndarray, "islands islands"]:
    limb = np.isin(parts, list(ARMS | LEGS))
    adjacent = np.array(PARENTS)[parts][:, None] == parts
    return np.where(adjacent | adjacent.T, ANATOMICAL, np.where(limb[:, None] & limb, ACCIDENTAL, 1.0))
