import { useEffect } from "preact/hooks";

/** By `KeyboardEvent.key` in lower case, after `mod+` for Ctrl or ⌘ and `shift+` for Shift. */
export type Keys = Record<string, () => unknown>;

/** Whether the key belongs to the control that has the focus. */
function taken({ target, key }: KeyboardEvent): boolean {
  if (target instanceof HTMLSelectElement) return key.length === 1 || key.startsWith("Arrow");
  if (target instanceof HTMLInputElement && target.type === "text") return true;
  if (target instanceof HTMLInputElement && target.type === "range") return /^(Arrow|Home|End)/.test(key);
  if (target instanceof HTMLVideoElement || document.querySelector("dialog[open]")) return true;
  // Space presses a button that was reached by Tab. After a click, it plays.
  return key === " " && target instanceof HTMLElement && target !== clicked && target.matches("button, input");
}

let clicked: Element | null = null;
window.addEventListener("click", (event) => {
  if (event.detail) clicked = document.activeElement;
});

export function useKeys(keys: Keys): void {
  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      const name = `${event.ctrlKey || event.metaKey ? "mod+" : ""}${event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`;
      if (!keys[name] || event.altKey || taken(event)) return;
      event.preventDefault();
      if (name === " ") (document.activeElement as HTMLElement | null)?.blur();
      keys[name]();
    };
    window.addEventListener("keydown", press);
    return () => window.removeEventListener("keydown", press);
  }, [keys]);
}
