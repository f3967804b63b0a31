// The pose editor's choices, and the patches that its gestures become.
import { computed, signal } from "@preact/signals";
import { Euler, MathUtils, Quaternion, type Vector3 } from "three";
import type { Schemas, Triple } from "../api/client";
import { JOINTS } from "./body";
import { frame, frameAt, timeOf } from "./clock";
import { editMotion } from "./commands";
import { edits } from "./project";

export const joint = signal<number | null>(null);
export const gizmo = signal<"rotate" | "translate">("rotate");
export const scope = signal<"moment" | "clip">("moment");
export const blend = signal(0.25); // seconds
export const stretch = signal<[number, number] | null>(null); // the seconds between which to interpolate

/** The edit of the chosen joint at this frame, if it has one. */
export const editHere = computed(() =>
  edits.value.findLast(
    ({ enabled, patch }) =>
      enabled && patch.time != null && frameAt(patch.time) === frame.value && patch.joint === JOINTS[joint.value ?? -1],
  ),
);

export const rounded = (values: number[], decimals: number) => values.map((x) => Number(x.toFixed(decimals))) as Triple;

export function degreesOf(turn: Quaternion): Triple {
  const { x, y, z } = new Euler().setFromQuaternion(turn);
  return rounded([x, y, z].map(MathUtils.radToDeg), 2);
}

export function turnOf(degrees: Triple): Quaternion {
  return new Quaternion().setFromEuler(new Euler(...(degrees.map(MathUtils.degToRad) as Triple)));
}

function atThisMoment(index: number): Pick<Schemas["Patch"], "joint" | "time" | "blend"> {
  return { joint: JOINTS[index], time: timeOf(frame.value), blend: editHere.value?.patch.blend ?? blend.value };
}

export function turnJoint(index: number, from: Quaternion, to: Triple): Promise<boolean> {
  if (scope.value === "moment") return editMotion({ kind: "pose", ...atThisMoment(index), rotation: to });
  const rotate = degreesOf(turnOf(to).multiply(from.clone().invert()));
  return editMotion({ kind: "offset", joint: JOINTS[index], rotate });
}

export function shiftJoint(index: number, metres: number[]): Promise<boolean> {
  const translate = rounded(metres, 4);
  if (scope.value === "moment") return editMotion({ kind: "pose", ...atThisMoment(index), translate });
  return editMotion({ kind: "offset", joint: JOINTS[index], translate });
}

export function reachTo(index: number, fromHips: Vector3): Promise<boolean> {
  return editMotion({ kind: "reach", ...atThisMoment(index), position: rounded(fromHips.toArray(), 4) });
}

/** Put one end of the stretch on this frame. */
export function markStretch(end: 0 | 1): void {
  const [now, other] = [timeOf(frame.value), stretch.value?.[1 - end]];
  stretch.value = end === 0 ? [now, Math.max(other ?? now, now)] : [Math.min(other ?? now, now), now];
}

export async function smoothOver(index: number): Promise<void> {
  if (!stretch.value) return;
  const [start, end] = stretch.value;
  if (await editMotion({ kind: "interpolate", start, end, joint: JOINTS[index] })) stretch.value = null;
}
