// One clock for the video, the human and the character, in seconds of the source file.
import { computed, effect, signal, untracked } from "@preact/signals";
import { clamp } from "../numbers";
import { options, source } from "./project";
import { animation, motion } from "./results";
import { view } from "./view";

const UNCAPTURED_FPS = 30;

const time = signal(0);
export const playing = signal(false);
export const jumps = signal(0); // counts the times that the clock was set, which a video must follow

/** The frames on the timeline: the captured clip's or, while trimming, the whole file's. */
export const span = computed(() => {
  const clip = view.value === "upload" ? null : motion.value?.clip;
  if (clip) return { start: clip.start, fps: clip.fps, frames: clip.frames };
  return {
    start: 0,
    fps: UNCAPTURED_FPS,
    frames: Math.max(Math.round((source.value?.duration ?? 0) * UNCAPTURED_FPS), 1),
  };
});

export const frameAt = (seconds: number) => Math.round((seconds - span.value.start) * span.value.fps);
export const timeOf = (index: number) => Number((span.value.start + index / span.value.fps).toFixed(4));
const inSpan = (index: number) => clamp(index, 0, span.value.frames - 1);

export const frame = computed(() => inSpan(frameAt(time.value)));

/** The human's frame at this moment. While trimming, the timeline has frames that were not captured. */
export const humanFrame = computed(() => {
  const clip = motion.value?.clip;
  return clip ? clamp(Math.round((timeOf(frame.value) - clip.start) * clip.fps), 0, clip.frames - 1) : 0;
});

/** The character's frame at this moment. Its clip has more frames than the timeline, or fewer, at another speed. */
export const characterFrame = computed(() => {
  const clip = animation.value?.clip;
  if (!clip) return 0;
  return clamp(Math.round(((time.value - clip.start) * clip.fps) / clip.speed), 0, clip.frames - 1);
});

/** The views that edit the source play it as it is, and not at the result's speed or for its one cycle. */
const showsResult = computed(() => ["transfer", "results"].includes(view.value));

/** Seconds of the source that play in a second. */
export const rate = computed(() => (showsResult.value ? options.value["motion.speed"] : 1));

/** The first and the last second that play. */
const played = computed(() => {
  const { "video.start": start, "video.end": end, "motion.loop": loop } = options.value;
  const cycle = showsResult.value && loop === "cycle" && animation.value?.clip;
  if (cycle) return [cycle.start, cycle.start + ((cycle.frames - 2) * cycle.speed) / cycle.fps];
  return [start ?? 0, end ?? Number.POSITIVE_INFINITY];
});

export function seek(index: number): void {
  time.value = timeOf(inSpan(index));
  jumps.value++;
}

export function goTo(index: number): void {
  playing.value = false;
  seek(index);
}

export function togglePlay(): void {
  playing.value = !playing.value;
}

let leader: () => number | null = () => null;

/** While `read` gives a time, the clock goes by it: a video with sound cannot be hurried or held back. */
export function lead(read: () => number | null): void {
  leader = read;
}

function advance(seconds: number): void {
  const now = leader() ?? time.value + seconds * rate.value;
  const [first, last] = played.value.map((seconds) => inSpan(frameAt(seconds)));
  if (frameAt(now) > last || frameAt(now) < first - 1) seek(first);
  else time.value = now;
}

effect(() => {
  if (!playing.value) return;
  untracked(() => seek(frame.value));
  let before = performance.now();
  let request = requestAnimationFrame(function tick() {
    const now = performance.now();
    request = requestAnimationFrame(tick);
    advance((now - before) / 1000);
    before = now;
  });
  return () => cancelAnimationFrame(request);
});
