// What a limb does while it is dragged. The server solves it again from the patch, in edits/reach.py.
import { type Object3D, Quaternion, Vector3 } from "three";
import { clamp } from "../numbers";

const STRAIGHT = 0.1; // sine of the bend, around which the limb's own plane takes over from its hinge
const TIGHTEST = 2.7; // radians of bend

export interface Limb {
  hinge: number[]; // the axis of the upper bone about which it folds
  keepsFacing: boolean; // whether its end keeps its angle to the floor, as a foot does
}

export const placeOf = (bone: Object3D) => bone.getWorldPosition(new Vector3());
const facingOf = (bone: Object3D) => bone.getWorldQuaternion(new Quaternion());

function face(bone: Object3D, facing: Quaternion): void {
  bone.quaternion.copy(
    facingOf(bone.parent as Object3D)
      .invert()
      .multiply(facing),
  );
}

/** Turn `bone` by the least that points `tip`, which hangs from it, at the target. */
export function aim(bone: Object3D, tip: Object3D, target: Vector3): void {
  const [from, to] = [placeOf(tip), target.clone()].map((point) => point.sub(placeOf(bone)).normalize());
  face(bone, new Quaternion().setFromUnitVectors(from, to).multiply(facingOf(bone)));
}

export function reach(end: Object3D, target: Vector3, { hinge, keepsFacing }: Limb): void {
  const middle = end.parent as Object3D;
  const top = middle.parent as Object3D;
  const facing = facingOf(end);
  const [upper, lower] = [placeOf(middle).sub(placeOf(top)), placeOf(end).sub(placeOf(middle))];
  const usual = new Vector3().fromArray(hinge).applyQuaternion(facingOf(top));
  const plane = upper.clone().cross(lower);
  const axis = plane.clone().multiplyScalar(plane.dot(usual) < 0 ? -1 : 1);
  axis.addScaledVector(usual, STRAIGHT * upper.length() * lower.length()).normalize();

  const along = upper.dot(axis) * lower.dot(axis);
  const [sine, cosine] = [plane.dot(axis), upper.dot(lower) - along];
  const needed = (target.distanceToSquared(placeOf(top)) - upper.lengthSq() - lower.lengthSq()) / 2 - along;
  const bend = Math.atan2(sine, cosine);
  const asked = Math.acos(clamp(needed / Math.hypot(sine, cosine), -1, 1));
  const fold = Math.min(asked <= -bend ? -asked : asked, Math.max(bend, TIGHTEST)) - bend;
  face(middle, new Quaternion().setFromAxisAngle(axis, fold).multiply(facingOf(middle)));
  aim(top, end, target);
  if (keepsFacing) face(end, facing);
}
