import { span } from "../state/clock";

const STEPS = [0.25, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1800]; // seconds between two marks
const MOST_MARKS = 10;

const label = (seconds: number) =>
  seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** The source file's seconds along a track. */
export function Ruler() {
  const { start, fps, frames } = span.value;
  const length = frames / fps;
  const step = STEPS.find((each) => length / each <= MOST_MARKS) ?? 3600;
  const marks = Array.from({ length: Math.ceil(length / step) }, (_, i) => (Math.ceil(start / step) + i) * step);
  return (
    <div class="ruler" aria-hidden="true">
      {marks.map((seconds) => (
        <span key={seconds} style={{ left: `${(100 * (seconds - start)) / length}%` }}>
          {label(seconds)}
        </span>
      ))}
    </div>
  );
}
