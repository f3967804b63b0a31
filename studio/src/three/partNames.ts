// Twenty-two colours are too many to remember, so the pointer names the part that it is over.
import type { Parts, Shape } from "../api/payloads";
import { nameOf } from "../state/body";
import { drag } from "../ui/drag";
import { ScreenMap } from "./screenMap";
import type { Viewport } from "./viewport";

/** Put that on a viewport. Gives the function that takes it off. */
export function attachPartNames(
  viewport: Viewport,
  shown: () => { shape?: Shape | null; parts?: Parts | null },
  onClick?: (part: number) => void,
): () => void {
  const tag = Object.assign(document.createElement("div"), { className: "part-name", hidden: true });
  const listening = new AbortController();
  let mapped: { shape: Shape; view: string; map: ScreenMap } | undefined;

  function partUnder(event: PointerEvent): number | undefined {
    const { shape, parts } = shown();
    if (!shape || !parts) return undefined;
    const view = [...viewport.camera.position, ...viewport.orbit.target, ...viewport.size].join();
    if (mapped?.shape !== shape || mapped.view !== view) mapped = { shape, view, map: new ScreenMap(shape, viewport) };
    return parts.labels[mapped.map.pointUnder(viewport.pointer(event)) ?? -1];
  }

  function hover(event: PointerEvent): void {
    const resting = event.type === "pointermove" && !event.buttons && event.target === viewport.renderer.domElement;
    const part = resting ? partUnder(event) : undefined;
    tag.hidden = part === undefined;
    if (part === undefined) return;
    const { x, y } = viewport.pointer(event);
    tag.textContent = nameOf(part);
    tag.style.translate = `calc(${x}px - ${(100 * x) / viewport.size.x}%) ${y + 22}px`; // never past an edge
  }

  function press(start: PointerEvent): void {
    const part = onClick && partUnder(start);
    if (part !== undefined) drag(start, { end: (_, moved) => moved || onClick?.(part) });
  }

  viewport.element.append(tag);
  for (const type of ["pointermove", "pointerleave", "pointerup"] as const) {
    viewport.element.addEventListener(type, hover, listening);
  }
  viewport.element.addEventListener("pointerdown", press, listening);
  return () => {
    listening.abort();
    tag.remove();
  };
}
