import { clamp } from "../numbers";

const CLICK = 3; // pixels that a pointer may stray during a click
const MENU_DELAY = 200; // milliseconds

interface Gesture {
  move?(event: PointerEvent): void;
  end?(event: PointerEvent, moved: boolean): void;
}

/** Follow the pointer from a press to its release, wherever it goes. */
export function drag(start: PointerEvent, gesture: Gesture): void {
  const listening = new AbortController();
  let moved = false;
  const on = (type: "pointermove" | "pointerup" | "pointercancel", listener: (event: PointerEvent) => void) =>
    window.addEventListener(type, (event) => event.pointerId === start.pointerId && listener(event), listening);
  const end = (event: PointerEvent) => {
    listening.abort();
    // Windows opens its menu when the right button is let go, over whatever the pointer has reached.
    const signal = AbortSignal.timeout(MENU_DELAY);
    if (start.button === 2) window.addEventListener("contextmenu", (menu) => menu.preventDefault(), { signal });
    gesture.end?.(event, moved);
  };
  on("pointermove", (event) => {
    moved ||= Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > CLICK;
    if (moved) gesture.move?.(event);
  });
  on("pointerup", end);
  on("pointercancel", end);
}

/** How far across an element the pointer is, from 0 to 1. */
export function across(event: MouseEvent, element: Element): number {
  const { left, width } = element.getBoundingClientRect();
  return clamp((event.clientX - left) / width, 0, 1);
}
