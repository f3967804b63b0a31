import { effect, type ReadonlySignal, signal } from "@preact/signals";
import { MathUtils } from "three";
import { prefersStillness } from "../state/view";

const EASE = 160; // milliseconds
const FEWEST_STEPS = 5; // however slowly the browser draws

/** A value on its way from the one that was shown `before`. With none before, it has arrived. */
interface Passage<T> {
  before?: T;
  now: T;
  share: number;
}

/** Follows `source`. It takes a moment over each change that `isGradual` accepts, and makes the others at once. */
export function eased<T>(
  source: ReadonlySignal<T>,
  isGradual: (before: T, now: T) => boolean,
): ReadonlySignal<Passage<T>> {
  const passage = signal<Passage<T>>({ now: source.peek(), share: 1 });
  effect(() => {
    const [before, now, start] = [passage.peek().now, source.value, performance.now()];
    if (before === now || prefersStillness() || !isGradual(before, now)) {
      passage.value = { now, share: 1 };
      return;
    }
    let [request, steps] = [0, 0];
    (function step() {
      const share = MathUtils.smoothstep(Math.min((performance.now() - start) / EASE, steps++ / FEWEST_STEPS), 0, 1);
      passage.value = share < 1 ? { before, now, share } : { now, share };
      if (share < 1) request = requestAnimationFrame(step);
    })();
    return () => cancelAnimationFrame(request);
  });
  return passage;
}
