// The source video: one element for all views, kept in step with the clock.
import { computed, effect, signal, untracked } from "@preact/signals";
import { frame, jumps, lead, playing, rate, timeOf } from "../state/clock";
import { reached } from "../state/glimpses";
import { startJob } from "../state/jobs";
import { results, source } from "../state/project";
import { prefersStillness } from "../state/view";
import { follow } from "./following";

const INTO_FRAME = 0.004; // seconds: at a frame's very start, rounding could show the one before

export const player = Object.assign(document.createElement("video"), { playsInline: true, preload: "auto" });
export const muted = signal(false);
export const onShow = signal(false); // whether a view has the player
const pictured = signal<number | null>(null); // the time of the last picture, while the video seeks another
/** What is drawn over the video goes by this, or it would run ahead during a scrub. */
export const videoTime = computed(() => pictured.value ?? timeOf(frame.value));
const undecodable = signal<string | null>(null); // the key of a source that this browser cannot play

const isCapturing = computed(() => reached.value !== null);
const interrupted = signal(false); // whether the user has played or scrubbed since this capture began
const following = computed(
  () => isCapturing.value && onShow.value && !playing.value && !interrupted.value && !prefersStillness(),
);

export const address = computed(() => {
  if (!source.value?.aspect) return null;
  if (undecodable.value !== source.value.key) return `/api/source/${source.value.key}`;
  return results.value.preview ? `/api/preview/${results.value.preview}` : null;
});

function askForCopy(): void {
  if (!source.value || undecodable.value === source.value.key) return;
  undecodable.value = source.value.key;
  startJob("preview");
}

/** One seek at a time, or scrubbing would never show a frame. */
function catchUp(): void {
  const wanted = timeOf(frame.value) + INTO_FRAME;
  if (!player.readyState || player.seeking || following.value) return;
  const behind = Math.abs(player.currentTime - Math.min(wanted, player.duration)) > INTO_FRAME / 2;
  pictured.value = behind ? player.currentTime : null;
  if (behind) player.currentTime = wanted;
}

function sync(): void {
  if (following.value) return;
  if (playing.value || !player.readyState) pictured.value = null;
  if (playing.value && player.readyState) player.currentTime = timeOf(frame.value) + INTO_FRAME;
  else catchUp();
  // A browser may refuse sound before the first click; the clock then runs without the video.
  if (playing.value && onShow.value && player.readyState) player.play().catch(() => {});
  else player.pause();
}

player.onerror = askForCopy;
// With sound that it knows and a picture that it does not, a browser plays the sound and reports no error.
player.onloadedmetadata = () => (player.videoWidth ? sync() : askForCopy());
player.onseeked = () => playing.value || catchUp();
lead(() => (player.paused || player.ended || !player.readyState ? null : player.currentTime));

effect(() => {
  if (address.value) player.src = address.value;
  else player.removeAttribute("src");
});
effect(() => {
  player.playbackRate = player.defaultPlaybackRate = rate.value; // a new source starts at the default
});
effect(() => {
  player.muted = muted.value || following.value;
});
jumps.subscribe(() => {
  interrupted.value = isCapturing.value;
});
isCapturing.subscribe(() => {
  interrupted.value = false;
});
effect(() => {
  if (!following.value) return;
  return follow(
    player,
    () => reached.peek() ?? 0,
    (time) => {
      pictured.value = time;
    },
  );
});
effect(() => {
  const [going, shown] = [playing.value, onShow.value, jumps.value, following.value];
  if (shown && !going) frame.value; // a paused video follows every change of frame
  untracked(sync);
});
