import { UserRound } from "lucide-preact";
import type { Schemas } from "../../api/client";
import { clamp, percentage, rounded } from "../../numbers";
import { addPerson, set, showTake } from "../../state/commands";
import { options, source, takes } from "../../state/project";
import { motion, people } from "../../state/results";
import { Button } from "../../ui/controls";
import { videoTime } from "../../ui/player";
import { jointsInVideo } from "../../ui/Skeletons";

const NEARBY = 0.2; // seconds within which a sighting counts as now
const HEADROOM = 0.12; // of a box's height: the landmarks end at the eyes
const ELBOWROOM = 14; // pixels on each side of a person
const PLACES = ["on the left", "in the middle", "on the right"];

/** Each person's sighting that is nearest to a time, if it is within `slack` seconds. */
function seenAround(now: number, slack: number) {
  return (people.value ?? []).flatMap(({ times, boxes }, person) => {
    const delay = (index: number) => Math.abs(times[index] - now);
    const at = times.reduce((best, _, index) => (delay(index) < delay(best) ? index : best), 0);
    const [left, top, right, bottom, x, y] = boxes.subarray(6 * at, 6 * at + 6);
    return delay(at) > slack ? [] : { person, time: times[at], left, top, right, bottom, x, y };
  });
}

type Spot = Schemas["Spot"];

function spotOf(seen: Spot): Spot {
  const [time, x, y] = rounded([seen.time, ...[seen.x, seen.y].map((at) => clamp(at, 0, 1))], 3);
  return { time, x, y };
}

const follow = (seen: Spot) => set("Choose whom to follow", { "video.person": spotOf(seen) });

/** The number of the person that a member of the cast follows. */
function personOf(chosen: Spot | number): number | undefined {
  if (typeof chosen === "number") return chosen;
  const gap = ({ x, y }: Spot) => Math.hypot(x - chosen.x, y - chosen.y);
  return seenAround(chosen.time, 0.5).toSorted((a, b) => gap(a) - gap(b))[0]?.person;
}

/** A button for everyone who is seen within the trim. */
export function OtherPeople() {
  const [start, end] = [options.value["video.start"] ?? 0, options.value["video.end"] ?? source.value?.duration ?? 0];
  return (
    <>
      {seenAround((start + end) / 2, (end - start) / 2).map((seen) => (
        <Button
          key={seen.person}
          icon={UserRound}
          label={`Follow the one ${PLACES[Math.floor(3 * seen.x)] ?? "at the edge"} at ${seen.time.toFixed(1)} s`}
          onClick={() => follow(seen)}
        />
      ))}
    </>
  );
}

/** A box's CSS `inset`, with room for the head on whichever side of the stored picture is up. */
function around({ top, right, bottom, left }: Record<"top" | "right" | "bottom" | "left", number>): string {
  const up = motion.value?.quarters ?? 0;
  const headroom = HEADROOM * (up % 2 ? right - left : bottom - top);
  const insets = [top, 1 - right, 1 - bottom, left].map((gap, side) => {
    return `max(0px, ${percentage(side === up ? gap - headroom : gap)} - ${side % 2 === up % 2 ? 0 : ELBOWROOM}px)`;
  });
  return insets.join(" ");
}

/** A box on everyone who was found. Only these choose whom to follow, so that a click cannot miss. */
export function People() {
  const [seen, joints] = [seenAround(videoTime.value, NEARBY), jointsInVideo()];
  const gap = ({ x, y }: { x: number; y: number }) => (joints ? Math.hypot(x - joints[2][0], y - joints[2][1]) : 1);
  const followed = seen.toSorted((a, b) => gap(a) - gap(b)).find((box) => gap(box) < (box.bottom - box.top) / 4);
  const { names, shown, cast } = takes.value;
  const members = cast.map(personOf);
  return (
    <>
      {seen.map((box) => {
        const name = names[members.indexOf(box.person)];
        const isShown = cast.length ? name === shown : box === followed;
        const add = () => addPerson(spotOf(box));
        const choose = name ? () => showTake(name) : cast.length ? add : () => follow(box);
        return (
          <div key={box.person} class="sighting" style={{ inset: around(box) }}>
            <button type="button" class="person" aria-pressed={isShown} onClick={() => isShown || choose()}>
              <span>{name ?? (cast.length ? "Add" : isShown ? "Following" : "Follow")}</span>
            </button>
            {!names.length && !isShown && followed && (
              <button type="button" class="joining" aria-label="Add a character" onClick={add}>
                + Character
              </button>
            )}
          </div>
        );
      })}
    </>
  );
}
