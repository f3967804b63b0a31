// While capture runs, the video plays along just behind it. Seeking would decode again from each key frame.
import { clamp } from "../numbers";

const TRAIL = 0.6; // seconds of real time by which it stays behind, so that it rarely has to wait for news
const [SLOWEST, FASTEST] = [0.1, 4]; // rates that every browser plays
const FARTHEST = 3; // seconds of the source, beyond which it jumps
const OVERSHOOT = 0.5; // the same, ahead
const PACING = 50; // milliseconds between two changes of rate
const STEP = 1 / 30; // seconds of the source between two times that it tells of

/** Keep `player` behind the second that `goal` gives, and tell `shown` of its time. Gives the function that ends that. */
export function follow(player: HTMLVideoElement, goal: () => number, shown: (time: number) => void): () => void {
  const pace = () => {
    if (!player.readyState || player.seeking) return;
    const gap = Math.min(goal(), player.duration) - player.currentTime;
    if (gap > FARTHEST || gap < -OVERSHOOT) player.currentTime = goal();
    else if (gap < SLOWEST * TRAIL) player.pause();
    else {
      player.playbackRate = clamp(gap / TRAIL, SLOWEST, FASTEST);
      if (player.paused) player.play().catch(() => {});
    }
  };
  const timer = setInterval(pace, PACING);
  let request = requestAnimationFrame(function tell() {
    if (!player.seeking) shown(Math.floor(player.currentTime / STEP) * STEP);
    request = requestAnimationFrame(tell);
  });
  return () => {
    clearInterval(timer);
    cancelAnimationFrame(request);
    player.playbackRate = player.defaultPlaybackRate;
  };
}
