// What a change to one frame of the human does to the others, as in edits/pose.py and edits/reach.py.
import { Quaternion, Vector3 } from "three";
import { Armature } from "./armature";
import { type Limb, placeOf, reach } from "./limbs";
import { type Pose, type Poses, rotationOf, translationOf, withBone } from "./poses";

/** One joint is put from where it is in one pose to where it is in another. */
export interface Change {
  joint: number;
  from: Pose;
  to: Pose;
}

type Strength = (frame: number) => number;

const moveOf = ({ joint, from, to }: Change) => translationOf(to, joint).sub(translationOf(from, joint));

/** Each frame gets its share of the turn, about the joint's own axes, and of the move. */
export function keyed(poses: Poses, change: Change, turning: Strength, moving: Strength): Poses {
  const { joint, from, to } = change;
  const turn = rotationOf(from, joint).invert().multiply(rotationOf(to, joint));
  return (frame) => {
    const pose = poses(frame);
    const rotation = rotationOf(pose, joint).multiply(new Quaternion().slerp(turn, turning(frame)));
    return withBone(pose, joint, rotation, translationOf(pose, joint).addScaledVector(moveOf(change), moving(frame)));
  };
}

/** The joint is a limb's end. In each frame the limb bends to take it by its share of the move. */
export function reaching(
  poses: Poses,
  { joint, from, to }: Change,
  limb: Limb,
  parents: number[],
  strength: Strength,
): Poses {
  const armature = new Armature(parents);
  const end = (pose: Pose) => placeOf(armature.assume(pose).bones[joint]);
  const move = end(to).sub(end(from));
  return (frame) => {
    const [pose, share] = [poses(frame), strength(frame)];
    if (!share) return pose;
    reach(armature.bones[joint], end(pose).addScaledVector(move, share), limb);
    return armature.snapshot();
  };
}

/** Every frame gets the turn, about the parent's axes, and the move. The root's path turns about its middle. */
export function offset(poses: Poses, change: Change, frames: number): Poses {
  const { joint, from, to } = change;
  const turn = rotationOf(to, joint).multiply(rotationOf(from, joint).invert());
  const middle = new Vector3();
  for (let frame = 0; !joint && frame < frames; frame++)
    middle.addScaledVector(translationOf(poses(frame), 0), 1 / frames);
  return (frame) => {
    const pose = poses(frame);
    const place = translationOf(pose, joint);
    if (!joint) place.sub(middle).applyQuaternion(turn).add(middle);
    return withBone(pose, joint, rotationOf(pose, joint).premultiply(turn), place.add(moveOf(change)));
  };
}
