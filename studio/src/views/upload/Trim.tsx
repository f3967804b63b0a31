import { useState } from "preact/hooks";
import { clamp } from "../../numbers";
import { frameAt, goTo, span, timeOf } from "../../state/clock";
import { set } from "../../state/commands";
import { options } from "../../state/project";
import { across, drag } from "../../ui/drag";
import { NumberInput } from "../../ui/NumberInput";
import { covering, PlayButton, Track } from "../../ui/Timeline";

const SHORTEST = 12; // frames: capture needs to see a person for a moment
const ENDS = ["Start", "End"];

type Cut = [first: number, after: number];

export function Trim() {
  const { frames } = span.value;
  const { "video.start": start, "video.end": end } = options.value;
  const [draft, setDraft] = useState<Cut | null>(null);
  const cut: Cut = draft ?? [frameAt(start ?? 0), end === null ? frames : Math.min(frameAt(end), frames)];

  const moved = (side: number, to: number): Cut =>
    side ? [cut[0], clamp(to, cut[0] + SHORTEST, frames)] : [Math.max(Math.min(to, cut[1] - SHORTEST), 0), cut[1]];
  /** A number that passes the other end takes that one along, since the two are typed one after the other. */
  const typed = (side: number, to: number): Cut => {
    const length = cut[1] - cut[0];
    if (side && to < cut[0] + SHORTEST) return [Math.max(to - length, 0), clamp(to, SHORTEST, frames)];
    if (!side && to > cut[1] - SHORTEST)
      return [Math.max(Math.min(to, frames - SHORTEST), 0), Math.min(to + length, frames)];
    return moved(side, to);
  };
  const show = (side: number, now: Cut) => {
    setDraft(now);
    goTo(now[side] - side);
    return now;
  };
  const save = ([first, after]: Cut) => {
    set("Trim the clip", {
      "video.start": first ? timeOf(first) : null,
      "video.end": after < frames ? timeOf(after) : null,
    });
    setDraft(null);
  };
  const grab = (side: number) => (press: PointerEvent) => {
    const track = (press.currentTarget as Element).parentElement as Element;
    const slip = cut[side] - across(press, track) * frames;
    const at = (event: PointerEvent) => moved(side, Math.round(across(event, track) * frames + slip));
    press.stopPropagation();
    drag(press, { move: (event) => show(side, at(event)), end: (event, dragged) => dragged && save(at(event)) });
  };

  return (
    <div class="trim">
      <PlayButton />
      <Track>
        <div class="kept" style={covering(cut[0], cut[1] - 1)} />
        {ENDS.map((label, side) => (
          <div
            key={label}
            class={`grip ${label.toLowerCase()}`}
            title={`Drag to trim the ${label.toLowerCase()}`}
            style={{ left: `${(100 * cut[side]) / frames}%` }}
            onPointerDown={grab(side)}
          />
        ))}
      </Track>
      {ENDS.map((label, side) => (
        <NumberInput
          key={label}
          tag={label}
          label={`${label} in seconds`}
          step={0.1}
          value={Number(timeOf(cut[side]).toFixed(2))}
          onEnter={(seconds) => save(show(side, typed(side, frameAt(seconds))))}
        />
      ))}
    </div>
  );
}
