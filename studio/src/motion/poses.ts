import { Quaternion, Vector3 } from "three";
import type { Clip } from "../api/payloads";
import { clamp } from "../numbers";

/** Each bone's transform in one frame, in its parent's frame. */
export interface Pose {
  rotations: Float32Array; // bones, xyzw
  translations: Float32Array; // bones, xyz
}

/** A motion that is worked out only for the frames that are looked at. */
export type Poses = (frame: number) => Pose;

export function posesOf({ rotations, translations, parents, frames }: Clip): Poses {
  return (frame) => {
    const [first, count] = [clamp(frame, 0, frames - 1) * parents.length, parents.length];
    return {
      rotations: rotations.subarray(4 * first, 4 * (first + count)),
      translations: translations.subarray(3 * first, 3 * (first + count)),
    };
  };
}

export const rotationOf = (pose: Pose, bone: number) =>
  new Quaternion().fromArray(pose.rotations, 4 * bone).normalize();
export const translationOf = (pose: Pose, bone: number) => new Vector3().fromArray(pose.translations, 3 * bone);

export function withBone(pose: Pose, bone: number, rotation: Quaternion, translation: Vector3): Pose {
  const changed = { rotations: pose.rotations.slice(), translations: pose.translations.slice() };
  rotation.toArray(changed.rotations, 4 * bone);
  translation.toArray(changed.translations, 3 * bone);
  return changed;
}

/** `share` of the way from one pose to another. */
export function mixed(from: Pose, to: Pose, share: number): Pose {
  const rotations = new Float32Array(to.rotations.length);
  for (let bone = 0; 4 * bone < rotations.length; bone++) {
    rotationOf(from, bone)
      .slerp(rotationOf(to, bone), share)
      .toArray(rotations, 4 * bone);
  }
  return { rotations, translations: from.translations.map((value, i) => value + share * (to.translations[i] - value)) };
}

/** The largest difference in any bone, in radians or metres. */
export function distance(one: Pose, other: Pose): number {
  let largest = 0;
  for (let bone = 0; 4 * bone < one.rotations.length; bone++) {
    const turn = rotationOf(one, bone).angleTo(rotationOf(other, bone));
    largest = Math.max(largest, turn, translationOf(one, bone).distanceTo(translationOf(other, bone)));
  }
  return largest;
}

/** Works each frame out once. A motion that is built on another asks for some of its frames many times. */
export function remembered(poses: Poses): Poses {
  const known: Pose[] = [];
  return (frame) => {
    known[frame] ??= poses(frame);
    return known[frame];
  };
}
