import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { rounded } from "../numbers";
import { complain } from "../state/view";

const DECIMAL = /^[+-]?(\d+[.,]?\d*|[.,]\d+)$/;
const ANY = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY] as const;
const STEPS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1 };

interface Props {
  /** What shows beside it, and its whole name for a screen reader. */
  tag: string;
  label: string;
  value: number;
  step: number;
  range?: readonly [low: number, high: number];
  onEnter(value: number): unknown;
}

/** A text field, because a browser's own number field drops a decimal comma and reads 22,5 as 225. */
export function NumberInput({ tag, label, value, step, range: [low, high] = ANY, onEnter }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [, redraw] = useState({});
  const written = useRef("");
  const write = (field: HTMLInputElement, number: number) => {
    field.value = written.current = String(number);
    if (field === document.activeElement) field.select(); // so that typing replaces it, as after Tab
  };
  useLayoutEffect(() => {
    const field = input.current;
    if (field && field.value === written.current && field.value !== String(value)) write(field, value); // unless half typed
  });
  const enter = (field: HTMLInputElement, added = 0) => {
    const text = field.value.trim();
    const [number] = rounded([Number(text.replace(",", ".")) + added], 6);
    write(field, value);
    if (!DECIMAL.test(text)) complain(new Error(`${label} must be a number.`));
    else if (number < low || number > high) complain(new Error(`${label} must be from ${low} to ${high}.`));
    else if (number !== value) {
      write(field, number);
      onEnter(number);
    }
    redraw({}); // with the value as it now stands, which need not be what was typed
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
        onKeyDown={(event) => {
          const { key, currentTarget } = event;
          if (key === "Enter") currentTarget.blur();
          if (!(key in STEPS)) return;
          event.preventDefault();
          enter(currentTarget, STEPS[key] * step);
        }}
      />
    </label>
  );
}
