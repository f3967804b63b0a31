// What this tab is looking at.
import { signal } from "@preact/signals";

const VIEWS = ["upload", "capture", "pose", "transfer", "weights", "results"] as const;
type View = (typeof VIEWS)[number];

const named = (): View => VIEWS.find((name) => `#${name}` === location.hash) ?? "upload";

export const view = signal(named());
export const showingBefore = signal(false); // the result without any edit
export const notice = signal<{ text: string; tone: "good" | "plain" | "bad" } | null>(null);

window.addEventListener("hashchange", () => {
  view.value = named();
  showingBefore.value = false;
});

export function complain(error: Error): void {
  notice.value = { text: error.message, tone: "bad" };
}

export function mention(text: string): void {
  notice.value = { text, tone: "good" };
}

/** Whether the user has asked their system for less motion. Nothing then plays unasked. */
export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
