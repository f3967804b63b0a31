// The pose editor's choices, and the edits that its gestures become.
import { computed, signal } from "@preact/signals";
import type { Vector3 } from "three";
import { catalogue, type Triple } from "../api/client";
import { rounded } from "../numbers";
import { ALL_JOINTS, limbOf } from "./body";
import { frame, frameAt, goTo, span, timeOf } from "./clock";
import { changeEdit, type Edit, editMotion, placeJoint } from "./commands";
import { edits } from "./project";

export const LONGEST_FADE = 2; // seconds
export const FADE_STEP = 0.05;
export const STILL = 1e-4; // metres or radians: less than this is a click, not an edit

export const joint = signal<number | null>(null);
export const gizmo = signal<"rotate" | "translate">("rotate");
export const scope = signal<"moment" | "clip">("moment");
export const blend = signal(0.25); // seconds
export const stretch = signal<[number, number] | null>(null); // the seconds between which to interpolate

/** The joint that turns when this one is pulled. None turns for a joint that shares its parent. */
export function lever(index: number): number | null {
  const { parents } = catalogue;
  if (limbOf(index)) return parents[parents[index]];
  return parents.filter((parent) => parent === parents[index]).length === 1 ? parents[index] : null;
}

/** Finds the key that the chosen joint has at this frame or, failing that, the one that pulling it makes. */
function keyFinder(): (among: Edit[]) => Edit | undefined {
  const [at, index, pulled] = [timeOf(frame.value), joint.value ?? -1, lastPulled.value];
  const slack = 0.5 / span.value.fps;
  const names = [index, lever(index) ?? -1].map((each) => ALL_JOINTS[each]);
  return (among) => {
    const here = among.filter(
      ({ enabled, patch }) => enabled && patch.time != null && Math.abs(patch.time - at) < slack,
    );
    const found = names.map((name) => here.findLast(({ patch }) => patch.joint === name));
    return pulled === index ? (found[1] ?? found[0]) : (found[0] ?? found[1]);
  };
}

const lastPulled = signal<number | null>(null); // the chosen joint, if its last edit was a pull on its lever
export const keyHere = computed(() => keyFinder()(edits.value));

export function fadeOver(seconds: number): void {
  blend.value = seconds;
  changeEdit(keyFinder(), { blend: seconds });
}

/** Go to an edit of the motion, and choose its joint. */
export function showEdit({ patch }: Edit): void {
  const seconds = patch.time ?? patch.start;
  if (seconds != null) goTo(frameAt(seconds));
  joint.value = ALL_JOINTS.indexOf(patch.joint ?? "");
  lastPulled.value = null;
}

/** The joint, time and fade of an edit that is made now. */
export function atThisMoment(index: number) {
  lastPulled.value = index === joint.value ? null : joint.value;
  return { joint: ALL_JOINTS[index], time: timeOf(frame.value), blend: keyHere.value?.patch.blend ?? blend.value };
}

/** Save where a joint is to be, in its parent's frame. */
export function place(index: number, to: { rotation: Triple } | { translation: Triple }): void {
  placeJoint({ ...atThisMoment(index), ...(scope.value === "clip" && { blend: null }), ...to });
}

export function reachTo(index: number, fromHips: Vector3): void {
  editMotion({ kind: "reach", ...atThisMoment(index), position: rounded(fromHips.toArray(), 4) });
}

/** Put one end of the stretch on this frame. */
export function markStretch(end: 0 | 1): void {
  const [now, other] = [timeOf(frame.value), stretch.value?.[1 - end]];
  stretch.value = end === 0 ? [now, Math.max(other ?? now, now)] : [Math.min(other ?? now, now), now];
}

export async function smoothOver(index: number): Promise<void> {
  if (!stretch.value) return;
  const [start, end] = stretch.value;
  if (await editMotion({ kind: "interpolate", start, end, joint: ALL_JOINTS[index] })) stretch.value = null;
}
