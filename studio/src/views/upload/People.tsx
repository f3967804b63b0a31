import { set } from "../../state/commands";
import { rounded } from "../../state/posing";
import { options } from "../../state/project";
import { people } from "../../state/results";
import { videoTime } from "../../ui/player";
import { jointsInVideo } from "../../ui/VideoPicture";

const NEARBY = 0.2; // seconds within which a sighting counts as now
const HEADROOM = 0.12; // of a box's height: the landmarks end at the eyes
const share = (fraction: number) => `${100 * fraction}%`;

function follow(...spot: number[]): void {
  const [time, x, y] = rounded(spot, 3);
  set("Choose whom to follow", {
    "video.person": { time, x: Math.min(Math.max(x, 0), 1), y: Math.min(Math.max(y, 0), 1) },
  });
}

/** A box on everyone who was found. A click on one, or before anyone is found on the picture, chooses whom to follow. */
export function People() {
  const [now, spot, joints] = [videoTime.value, options.value.person, jointsInVideo()];
  const seen = (people.value ?? []).flatMap(({ times, boxes }, person) => {
    const delay = (index: number) => Math.abs(times[index] - now);
    const at = times.reduce((best, _, index) => (delay(index) < delay(best) ? index : best), 0);
    const [left, top, right, bottom, x, y] = boxes.subarray(6 * at, 6 * at + 6);
    return delay(at) > NEARBY ? [] : { person, time: times[at], left, top, right, bottom, x, y };
  });
  const gap = ({ x, y }: { x: number; y: number }) => (joints ? Math.hypot(x - joints[2][0], y - joints[2][1]) : 1);
  const followed = seen.toSorted((a, b) => gap(a) - gap(b)).find((box) => gap(box) < (box.bottom - box.top) / 4);
  if (!people.value) {
    const point = ({ offsetX, offsetY, currentTarget }: MouseEvent) => {
      const { clientWidth, clientHeight } = currentTarget as Element;
      follow(now, offsetX / clientWidth, offsetY / clientHeight);
    };
    return (
      <button type="button" class="anyone" aria-label="Click the person to follow" onClick={point}>
        {spot && Math.abs(spot.time - now) < NEARBY && <i style={{ left: share(spot.x), top: share(spot.y) }} />}
      </button>
    );
  }
  return (
    <>
      {seen.map((box) => (
        <button
          key={box.person}
          type="button"
          class="person"
          aria-pressed={box === followed}
          style={{
            left: share(Math.max(box.left, 0)),
            top: share(Math.max(box.top - HEADROOM * (box.bottom - box.top), 0)),
            right: share(Math.max(1 - box.right, 0)),
            bottom: share(Math.max(1 - box.bottom, 0)),
          }}
          onClick={() => box === followed || follow(box.time, box.x, box.y)}
        >
          <span>{box === followed ? "Following" : "Follow"}</span>
        </button>
      ))}
    </>
  );
}
