// Plays one clip. It is downloaded whole first, so that a poor network can neither make it stutter, which would be
// rated, nor pass for a clip that this browser cannot play.

import { request } from "./network.js";

const STALL = 20000; // milliseconds without a new frame, after which a clip counts as not playing

/** `changed` hears "playing", "paused", "ended" and "broken". Returns `start`, for a button, and `stop`. */
export function playClip(video, address, changed) {
  let timer, stopped, broken;

  function pause(state) {
    clearTimeout(timer);
    broken = state === "broken";
    changed(state);
  }
  function watch() {
    clearTimeout(timer);
    timer = setTimeout(() => (document.hidden ? watch() : pause("broken")), STALL);
  }
  async function start() {
    changed("playing");
    if (broken || !video.src) {
      const reply = await request(address, { cache: broken ? "reload" : "default" }, () => !stopped);
      if (stopped) return;
      URL.revokeObjectURL(video.src);
      video.src = URL.createObjectURL(reply.body);
    }
    broken = false;
    watch();
    // A phone that saves power plays nothing unasked.
    video.play().catch((error) => error.name === "NotAllowedError" && pause("paused"));
  }
  function stop() {
    stopped = true;
    clearTimeout(timer);
    video.onerror = video.ontimeupdate = video.onpause = video.onplaying = video.onended = null;
    URL.revokeObjectURL(video.src);
    video.removeAttribute("src");
    video.load();
  }
  Object.assign(video, {
    onerror: () => pause("broken"),
    ontimeupdate: () => !video.paused && watch(),
    onpause: () => !video.ended && !broken && pause("paused"),
    onplaying: () => changed("playing"),
    onended() {
      if (!video.videoWidth) return pause("broken");
      broken = false;
      changed("ended");
      start();
    },
  });
  start();
  return { start, stop };
}
