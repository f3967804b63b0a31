// The skeletons that are drawn over the video: the captured one and, while capture runs, those that it has found.
import { catalogue } from "../api/client";
import { ALL_JOINTS, handOf, sideOf } from "../state/body";
import { glimpsedAt } from "../state/glimpses";
import { motion } from "../state/results";
import { videoTime } from "./player";

// Chains of BlazePose's landmarks.
const CHAINS = {
  middle: [
    [7, 2, 0, 5, 8],
    [11, 12, 24, 23, 11],
  ],
  left: [
    [11, 13, 15, 19],
    [23, 25, 27, 29, 31, 27],
  ],
  right: [
    [12, 14, 16, 20],
    [24, 26, 28, 30, 32, 28],
  ],
};

/** `paths` are by their classes, from 0 to 1 across the picture. */
function Lines({ label, paths }: { label: string; paths: [kind: string, path: string][] }) {
  return (
    <svg class="skeleton" viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label={label}>
      {paths.map(([kind, path]) => (
        <path key={kind} class={kind} d={path} />
      ))}
    </svg>
  );
}

/** Where the followed person's joints are in the picture now, from 0 to 1. */
export function jointsInVideo(): [x: number, y: number][] | null {
  const { clip, inVideo } = motion.value ?? {};
  const at = clip ? Math.round((videoTime.value - clip.start) * clip.fps) : -1;
  if (!clip || !inVideo || at < 0 || at >= clip.frames) return null;
  return ALL_JOINTS.map((_, joint) => 2 * (at * ALL_JOINTS.length + joint)).map((i) => [inVideo[i], inVideo[i + 1]]);
}

export function CapturedSkeleton() {
  const joints = jointsInVideo();
  if (!joints) return null;
  const kindOf = (joint: number) => `${sideOf(ALL_JOINTS[joint])}${handOf(joint) ? " fingers" : ""}`;
  const paths = new Map<string, string>();
  for (const [joint, parent] of catalogue.parents.entries()) {
    if (parent >= 0) paths.set(kindOf(joint), `${paths.get(kindOf(joint)) ?? ""}M${joints[parent]}L${joints[joint]}`);
  }
  return <Lines label="The captured skeleton" paths={[...paths]} />;
}

export function LiveSkeletons() {
  const people = glimpsedAt(videoTime.value);
  if (!people.length) return null;
  const path = (chains: number[][]) =>
    people.flatMap((points) => chains.map((chain) => `M${chain.map((i) => points[i]).join("L")}`)).join("");
  return (
    <Lines label="The pose found so far" paths={Object.entries(CHAINS).map(([side, chains]) => [side, path(chains)])} />
  );
}
