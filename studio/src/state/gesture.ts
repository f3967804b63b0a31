// A gesture in the pose editor, drawn as the patch that it will become.
import { catalogue } from "../api/client";
import { type Change, keyed, offset, reaching } from "../motion/edits";
import { fade, joined, type Key } from "../motion/keys";
import { type Pose, type Poses, posesOf, remembered, rotationOf } from "../motion/poses";
import { ALL_JOINTS, limbOf } from "./body";
import { frame, frameAt, span } from "./clock";
import { beginDraft } from "./poses";
import { atThisMoment, STILL, scope } from "./posing";
import { edits } from "./project";
import { captured } from "./results";

const keyAt = (time: number, seconds: number): Key => ({
  frame: frameAt(time),
  span: Math.max(seconds * span.value.fps, 1),
});

/** The joints whose rotations a key sets: a limb's, if it is a reach. */
function setBy(index: number, reaches: boolean): number[] {
  const [middle, limb] = [catalogue.parents[index], reaches && limbOf(index)];
  return limb ? [catalogue.parents[middle], middle, ...(limb.keepsFacing ? [index] : [])] : [index];
}

/** The saved keys that set any of these joints. */
function keysOf(joints: number[]): Key[] {
  return edits.value.flatMap(({ enabled, fault, patch: { kind, joint, time, blend, rotation } }) => {
    const sets = kind === "reach" || rotation ? setBy(ALL_JOINTS.indexOf(joint ?? ""), kind === "reach") : [];
    return enabled && !fault && sets.some((each) => joints.includes(each)) ? keyAt(time ?? 0, blend ?? 0) : [];
  });
}

function withKey(before: Poses, change: Change, reaches: boolean): Poses {
  const { joint, from, to } = change;
  const [{ time, blend }, limb, joints] = [atThisMoment(joint), reaches && limbOf(joint), setBy(joint, reaches)];
  const [key, unkeyed] = [keyAt(time, blend), captured.value && posesOf(captured.value.clip)];
  const strength = fade(key, keysOf(joints));
  const after = limb
    ? reaching(before, change, limb, catalogue.parents, strength)
    : keyed(before, change, strength, fade(key, []));
  const turns = limb || rotationOf(from, joint).angleTo(rotationOf(to, joint)) > STILL;
  if (!turns || !unkeyed) return after;
  return joints.reduce((poses, each) => joined(remembered(poses), unkeyed, each, key, keysOf([each])), after);
}

/**
 * Begin to change the pose `from` which this frame starts. `show` draws what it does to the whole motion to put a
 * joint where it is in another pose, by itself or as the end of a limb that `reaches` there.
 */
export function beginGesture() {
  const drafted = beginDraft();
  if (!drafted) return null;
  const { before, show } = drafted;
  const from = before(frame.value);
  return {
    from,
    show(joint: number, to: Pose, reaches = false): void {
      const change = { joint, from, to };
      show(scope.value === "clip" ? offset(before, change, span.value.frames) : withKey(before, change, reaches));
    },
  };
}
