// A lane for each joint that has edits in time. A key is dragged to retime it, and its ends to set its fade.
import { useState } from "preact/hooks";
import { clamp, rounded } from "../../numbers";
import { ALL_JOINTS, colourOf, nameOf } from "../../state/body";
import { frame, frameAt, span, timeOf } from "../../state/clock";
import { changeEdit, deleteEdit, type Edit, type Timing } from "../../state/commands";
import { FADE_STEP, keyHere, LONGEST_FADE, showEdit } from "../../state/posing";
import { edits } from "../../state/project";
import { drag } from "../../ui/drag";
import { amounts, where } from "../../ui/editWords";
import { covering, framesOf, percent } from "../../ui/Timeline";

const SHORTEST_STRETCH = 2; // frames from a stretch's start to its end
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

/** The timing of an edit whose start (-1), middle (0) or end (1) has been moved by so many frames. */
function moved({ time, start, end, blend }: Edit["patch"], grip: number, frames: number): Timing {
  const { fps, frames: count } = span.value;
  if (time != null && !grip) return { time: timeOf(clamp(frameAt(time) + Math.round(frames), 0, count - 1)) };
  if (time != null) {
    const steps = Math.round(((blend ?? 0) + (grip * frames) / fps) / FADE_STEP);
    return { blend: rounded([clamp(steps * FADE_STEP, 0, LONGEST_FADE)], 2)[0] };
  }
  const [first, last] = [frameAt(start ?? 0), frameAt(end ?? 0)];
  const room = last - first - SHORTEST_STRETCH;
  const by = clamp(Math.round(frames), grip > 0 ? -room : -first, grip < 0 ? room : count - 1 - last);
  return { start: timeOf(first + (grip > 0 ? 0 : by)), end: timeOf(last + (grip < 0 ? 0 : by)) };
}

function Key({ edit }: { edit: Edit }) {
  const [dragged, setDragged] = useState<Timing | null>(null);
  const patch = { ...edit.patch, ...dragged };
  const save = (timing: Timing) => {
    changeEdit(edit.id, timing);
    showEdit({ ...edit, patch: { ...edit.patch, ...timing } });
  };
  const grab = (grip: number) => (press: PointerEvent) => {
    if (press.button !== 0) return;
    const { clientWidth } = (press.currentTarget as Element).closest(".keys") as Element;
    const at = (event: PointerEvent) =>
      moved(edit.patch, grip, ((event.clientX - press.clientX) / clientWidth) * span.value.frames);
    showEdit(edit);
    drag(press, {
      move: (event) => setDragged(at(event)),
      end: (event, went) => {
        if (went) save(at(event));
        setDragged(null);
      },
    });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Delete" || event.key === "Backspace") deleteEdit(edit.id);
    else if (event.key === "Enter") showEdit(edit);
    else if (event.key in STEPS && event.altKey) save(moved(patch, 0, STEPS[event.key]));
    else return;
    event.preventDefault();
  };
  const [first, last] = framesOf(patch) ?? [0, 0];
  const states = [patch.time == null ? "passage" : "", edit.enabled && !edit.fault ? "" : "off"];
  return (
    <div class={`key ${states.join(" ")}`} style={covering(first, last)}>
      {["start", "end"].map((side, index) => (
        <i
          key={side}
          class={side}
          title={patch.time == null ? `Its ${side}` : "Its fade"}
          onPointerDown={grab(2 * index - 1)}
        />
      ))}
      <button
        type="button"
        aria-label={`${edit.title}, ${where(patch)}`}
        aria-pressed={edit.id === keyHere.value?.id}
        title={[edit.title, where(patch), ...amounts(patch)].join(" · ")}
        onPointerDown={grab(0)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}

const Playhead = () => <div class="playhead" style={{ left: percent(frame.value + 0.5) }} />;

/** Its height is fixed, so that a new key never moves the figure from under the pointer. */
export function KeyLanes() {
  const timed = edits.value.filter(({ patch }) => framesOf(patch));
  const joints = [...new Set(timed.map(({ patch }) => patch.joint ?? ""))].reverse(); // the newest lane is in view
  return (
    <section class="lanes" aria-label="Keys">
      {!joints.length && (
        <p class="help">Each pose that you set is a key here. Drag it to retime it, or its ends to fade it.</p>
      )}
      {joints.map((name) => (
        <div key={name} class="lane" style={{ "--part": colourOf(ALL_JOINTS.indexOf(name)) }}>
          <span>{nameOf(ALL_JOINTS.indexOf(name))}</span>
          <div class="keys">
            <Playhead />
            {timed.map((edit) => edit.patch.joint === name && <Key key={edit.id} edit={edit} />)}
          </div>
        </div>
      ))}
    </section>
  );
}
