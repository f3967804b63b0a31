// How a key at one frame reaches its neighbours, as in edits/keys.py.
import { type Poses, rotationOf, translationOf, withBone } from "./poses";

export interface Key {
  frame: number;
  span: number; // the frames on each side over which it fades
}

const halfCosine = (share: number) => (1 - Math.cos(Math.PI * share)) / 2;

/** The nearest of `others` that lies on that side of `key`: -1 is before it, and 1 after. */
function neighbour(key: Key, others: Key[], side: number) {
  const gaps = others.map((other) => ({ ...other, gap: side * (other.frame - key.frame) }));
  return gaps
    .filter(({ gap }) => gap > 0)
    .reverse()
    .sort((a, b) => a.gap - b.gap)
    .at(0);
}

/** A key's strength in each frame: full at its own, and along half a cosine to none, at the latest at the next key. */
export function fade(key: Key, others: Key[]): (frame: number) => number {
  const [before, after] = [-1, 1].map((side) => Math.min(key.span, neighbour(key, others, side)?.gap ?? key.span));
  return (frame) => halfCosine(Math.max(1 - Math.abs(frame - key.frame) / (frame < key.frame ? before : after), 0));
}

/** Where a key's fade meets a neighbour's, the joint goes straight to that one, with the movement of `unkeyed`. */
export function joined(poses: Poses, unkeyed: Poses, joint: number, key: Key, others: Key[]): Poses {
  return (frame) => {
    const [pose, steps] = [poses(frame), Math.abs(frame - key.frame)];
    const next = neighbour(key, others, Math.sign(frame - key.frame));
    if (!next || steps >= next.gap || next.gap >= key.span + next.span) return pose;
    const passage = (of: Poses) =>
      rotationOf(of(key.frame), joint).slerp(rotationOf(of(next.frame), joint), halfCosine(steps / next.gap));
    const rotation = passage(poses)
      .multiply(passage(unkeyed).invert())
      .multiply(rotationOf(unkeyed(frame), joint));
    return withBone(pose, joint, rotation, translationOf(pose, joint));
  };
}
