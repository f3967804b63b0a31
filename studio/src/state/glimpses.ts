// Whom a running capture has found so far. The server tells of the latest few frames, and the page keeps them all.
import { computed, effect, signal } from "@preact/signals";
import type { Schemas } from "../api/client";
import { saved } from "./saved";

type Glimpse = Schemas["Glimpse"];
const LONGEST_GAP = 0.5; // seconds over which one glimpse leads to the next, or stands alone

const glimpses = signal<Glimpse[]>([]);

effect(() => {
  const [known, latest] = [glimpses.peek(), saved.value.glimpses];
  if (latest.length) glimpses.value = [...known.filter(({ time }) => time < latest[0].time), ...latest];
  else if (known.length) glimpses.value = [];
});

/** The second of the source that detection has reached, while capture runs. */
export const reached = computed(() => glimpses.value.at(-1)?.time ?? null);

/** Each person's landmarks at this second, from 0 to 1 across the picture. */
export function glimpsedAt(time: number): Glimpse["people"] {
  const index = glimpses.value.findLastIndex((each) => each.time <= time);
  const [last, next] = [glimpses.value[Math.max(index, 0)], glimpses.value[index + 1]];
  if (!last || Math.abs(time - last.time) > LONGEST_GAP) return [];
  // Several people may come in another order, so only one is carried from frame to frame.
  if (!next || next === last || last.people.length !== 1 || next.people.length !== 1) return last.people;
  const [share, [to]] = [(time - last.time) / (next.time - last.time), next.people];
  return [last.people[0].map((point, i) => point.map((value, axis) => value + share * (to[i][axis] - value)))];
}
