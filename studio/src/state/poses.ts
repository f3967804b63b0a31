// The poses on the screen: the server's, or the browser's own working of the edits that the server has yet to answer.
import { batch, computed } from "@preact/signals";
import type { Clip, Skinning } from "../api/payloads";
import { type Poses, posesOf, remembered } from "../motion/poses";
import { retargeted } from "../motion/retargeting";
import { ALL_JOINTS, HIP_HEIGHT, twinOf } from "./body";
import { humanFrame } from "./clock";
import { draft } from "./draft";
import { options } from "./project";
import { animation, motion } from "./results";

const humanDraft = draft<Poses>("human", () => motion.value?.key);
// It fits only the bones for which it was made, and those change with the skinning.
const characterDraft = draft<{ poses: Poses; clip: Clip; skinning: Skinning }>("animation", () => animation.value?.key);

export const humanPoses = computed(() => motion.value && (humanDraft.shown.value ?? posesOf(motion.value.clip)));
export const poseNow = computed(() => humanPoses.value?.(humanFrame.value) ?? null);

/** The character's, and whether they are the browser's own. */
export const characterPoses = computed(() => {
  const [own, result] = [characterDraft.shown.value, animation.value];
  if (own && own.skinning === result?.skinning) return { ...own, isDraft: true };
  return result && { poses: posesOf(result.clip), clip: result.clip, isDraft: false };
});

/** Gives the character's poses for a changed human's, from what both show now. */
function follower(before: Poses) {
  const [human, character, shown] = [motion.value?.clip, animation.value, characterPoses.value];
  if (!human || !character || !shown) return null;
  const { clip, roles, hosts, skinning } = character;
  const mirrored = options.value["motion.mirror"];
  const hip = Math.max(roles.indexOf("LeftUpLeg"), 0);
  const binding = {
    humanParents: human.parents,
    parents: clip.parents,
    hosts,
    drivers: roles.map((role) => ALL_JOINTS.indexOf(role && mirrored ? twinOf(role) : (role ?? ""))),
    scale: clip.rest[3 * hip + 1] / human.rest[HIP_HEIGHT],
    mirrored,
  };
  return (after: Poses) => ({
    skinning,
    clip,
    poses: (at: number) => {
      const source = Math.round((clip.start + (at * clip.speed) / clip.fps - human.start) * human.fps);
      return retargeted(shown.poses(at), before(source), after(source), binding);
    },
  });
}

/** Begin a gesture. `show` puts the human in other poses than it had `before`, and the character follows. */
export function beginDraft() {
  const before = humanPoses.value;
  if (!before) return null;
  const follow = follower(before);
  const show = (poses: Poses) =>
    batch(() => {
      const after = remembered(poses);
      humanDraft.hold(after);
      if (follow) characterDraft.hold(follow(after));
    });
  return { before, show };
}

/** At a gesture's end, once its change has been asked for. */
export function releaseDraft(): void {
  humanDraft.release();
  characterDraft.release();
}
