// Carrying a change in the human's pose over to the character, by the main rule of transfer/geometric.py: each bone
// turns as its human part does, about its contact with its host. Stiff wings, four legs and polish are the server's.
import { Quaternion, type Vector3 } from "three";
import type { Pose } from "./poses";
import { rotationOf, translationOf } from "./poses";

export interface Binding {
  humanParents: number[];
  parents: number[];
  hosts: number[]; // the bone that carries each, which need not be its parent
  drivers: number[]; // the human joint that turns each bone, or -1
  scale: number; // metres that the character moves for each of the human's
  mirrored: boolean; // whether the character performs the human's mirror image
}

/** Each bone's rotation and position in the world. */
function inWorld(pose: Pose, parents: number[]) {
  const [turns, places]: [Quaternion[], Vector3[]] = [[], []];
  for (const [bone, parent] of parents.entries()) {
    const [turn, place] = [rotationOf(pose, bone), translationOf(pose, bone)];
    turns.push(parent < 0 ? turn : turn.premultiply(turns[parent]));
    places.push(parent < 0 ? place : place.applyQuaternion(turns[parent]).add(places[parent]));
  }
  return { turns, places };
}

/** What happens to each of the human's joints, in the world: its turn, and its move away from its parent. */
function humanChanges(from: Pose, to: Pose, { humanParents: parents, scale, mirrored }: Binding) {
  const [before, after] = [inWorld(from, parents).turns, inWorld(to, parents).turns];
  const flip = mirrored ? -1 : 1;
  return parents.map((parent, joint) => {
    const { x, y, z, w } = after[joint].clone().multiply(before[joint].clone().invert());
    const move = translationOf(to, joint).sub(translationOf(from, joint)).multiplyScalar(scale);
    if (parent >= 0) move.applyQuaternion(after[parent]);
    return { turn: new Quaternion(x, flip * y, flip * z, w), move: move.setX(flip * move.x) };
  });
}

/** The character's `pose`, once the human has gone `from` one pose `to` another. */
export function retargeted(pose: Pose, from: Pose, to: Pose, binding: Binding): Pose {
  const { parents, hosts, drivers } = binding;
  const [changes, { turns, places }] = [humanChanges(from, to, binding), inWorld(pose, parents)];
  const found: { turn: Quaternion; place: Vector3 }[] = [];

  /** The turn that is added to a bone, and its new place. */
  function carried(bone: number) {
    if (found[bone]) return found[bone];
    const [host, change, place] = [hosts[bone], changes[drivers[bone]], places[bone].clone()];
    if (host >= 0) place.sub(places[host]).applyQuaternion(carried(host).turn).add(carried(host).place);
    if (change && drivers[bone] !== drivers[host]) place.add(change.move);
    found[bone] = { turn: change?.turn ?? found[host]?.turn ?? new Quaternion(), place };
    return found[bone];
  }

  const facing = (bone: number) => turns[bone].clone().premultiply(carried(bone).turn);
  const changed = { rotations: pose.rotations.slice(), translations: pose.translations.slice() };
  for (const [bone, parent] of parents.entries()) {
    const [back, place] = [parent < 0 ? new Quaternion() : facing(parent).invert(), carried(bone).place.clone()];
    if (parent >= 0) place.sub(carried(parent).place).applyQuaternion(back);
    facing(bone)
      .premultiply(back)
      .toArray(changed.rotations, 4 * bone);
    place.toArray(changed.translations, 3 * bone);
  }
  return changed;
}
