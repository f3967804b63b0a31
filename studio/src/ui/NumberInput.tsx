import { useLayoutEffect, useRef } from "preact/hooks";
import { rounded } from "../state/posing";

const DECIMAL = /^[+-]?(\d+[.,]?\d*|[.,]\d+)$/;
const STEPS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1 };

interface Props {
  /** What shows beside it, and its whole name for a screen reader. */
  tag: string;
  label: string;
  value: number;
  step: number;
  onEnter(value: number): unknown;
}

/** A text field, because a browser's own number field drops a decimal comma and reads 22,5 as 225. */
export function NumberInput({ tag, label, value, step, onEnter }: Props) {
  const input = useRef<HTMLInputElement>(null);
  // Not redrawn for the same value, which would wipe out a number that is half typed.
  useLayoutEffect(() => {
    if (input.current) input.current.value = String(value);
  }, [value]);
  const enter = (field: HTMLInputElement, added = 0) => {
    const text = field.value.trim();
    field.value = String(value);
    if (DECIMAL.test(text)) onEnter(rounded([Number(text.replace(",", ".")) + added], 6)[0]);
  };
  return (
    <label class={`number ${tag.toLowerCase()}`}>
      {tag}
      <input
        ref={input}
        type="text"
        inputMode="decimal"
        aria-label={label}
        onChange={({ currentTarget }) => enter(currentTarget)}
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Enter") currentTarget.blur();
          if (key in STEPS) enter(currentTarget, STEPS[key] * step);
        }}
      />
    </label>
  );
}
