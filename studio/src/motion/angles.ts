// A rotation as a patch has it: degrees about the joint's own X, then its Y, then its Z.
import { Euler, MathUtils, Quaternion } from "three";
import type { Triple } from "../api/client";
import { rounded } from "../numbers";

export function degreesOf(turn: Quaternion): Triple {
  const { x, y, z } = new Euler().setFromQuaternion(turn);
  return rounded([x, y, z].map(MathUtils.radToDeg), 2);
}

export function turnOf(degrees: Triple): Quaternion {
  return new Quaternion().setFromEuler(new Euler(...(degrees.map(MathUtils.degToRad) as Triple)));
}
