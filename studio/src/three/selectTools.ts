// Selecting the character's vertices with the pointer.
import { effect } from "@preact/signals";
import { MOUSE, type Vector2 } from "three";
import { clamp } from "../numbers";
import { parts, shape } from "../state/results";
import { brushRadius, type Combination, select, selection, selectPart, through, tool } from "../state/selecting";
import { drag } from "../ui/drag";
import { ScreenMap } from "./screenMap";
import type { Viewport } from "./viewport";

const combination = (event: MouseEvent, plain: Combination) =>
  event.altKey ? "remove" : event.shiftKey ? "add" : plain;

function overlay(viewport: Viewport, className: string): HTMLElement {
  return viewport.element.appendChild(Object.assign(document.createElement("div"), { className, hidden: true }));
}

function cover(element: HTMLElement, left: number, top: number, width: number, height: number): void {
  Object.assign(element.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  element.hidden = false;
}

/** Put the tools on a viewport. Gives the function that takes them off. */
export function attachSelectTools(viewport: Viewport): () => void {
  const [rectangle, ring] = [overlay(viewport, "rectangle"), overlay(viewport, "brush")];
  const listening = new AbortController();
  viewport.orbit.mouseButtons = { LEFT: MOUSE.ROTATE, MIDDLE: MOUSE.PAN, RIGHT: null };

  function box(start: PointerEvent, map: ScreenMap): void {
    const [from, before, how] = [viewport.pointer(start), selection.value, combination(start, "replace")];
    drag(start, {
      move: (event) => {
        const to = viewport.pointer(event);
        const [low, high] = [from.clone().min(to), from.clone().max(to)];
        const inside = (i: number) =>
          map.x[i] >= low.x && map.x[i] <= high.x && map.y[i] >= low.y && map.y[i] <= high.y;
        const hiddenToo = through.value;
        cover(rectangle, low.x, low.y, high.x - low.x, high.y - low.y);
        select(how, (point) => inside(point) && (hiddenToo || map.visible(point)), before);
      },
      end: () => {
        rectangle.hidden = true;
      },
    });
  }

  function brush(start: PointerEvent, map: ScreenMap): void {
    let from = viewport.pointer(start);
    const paint = (event: PointerEvent) => {
      const [{ x, y }, to] = [from, viewport.pointer(event)];
      const [dx, dy, radius, hiddenToo] = [to.x - x, to.y - y, brushRadius.value, through.value];
      // By the distance from the whole stroke, since a quick hand moves further than the brush is wide.
      const touched = (i: number) => {
        const along = clamp(((map.x[i] - x) * dx + (map.y[i] - y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
        return (map.x[i] - x - along * dx) ** 2 + (map.y[i] - y - along * dy) ** 2 <= radius ** 2;
      };
      select(combination(event, "add"), (point) => touched(point) && (hiddenToo || map.visible(point)));
      from = to;
    };
    paint(start);
    drag(start, { move: paint });
  }

  function click(event: PointerEvent, map: ScreenMap, at: Vector2): void {
    const [point, pieces, labels] = [map.pointUnder(at), shape.value?.pieces, parts.value?.labels];
    if (point === null || !pieces || !labels) return;
    if (tool.value === "part") selectPart(labels[point], combination(event, "replace"));
    else if (tool.value === "piece") select(combination(event, "replace"), (other) => pieces[other] === pieces[point]);
    else select("toggle", (other) => other === point);
  }

  // What a tool leaves alone goes on to the orbit controls.
  function press(start: PointerEvent): void {
    if (!shape.value || tool.value === "joints" || start.button === 1) return;
    const [shown, at] = [shape.value, viewport.pointer(start)];
    const mapped = () => new ScreenMap(shown, viewport);
    if (start.button === 2 || tool.value === "box") {
      start.stopPropagation();
      box(start, mapped());
    } else if (tool.value === "brush") {
      const map = mapped();
      if (
        !map.x.some((x, i) => Math.hypot(x - at.x, map.y[i] - at.y) <= brushRadius.value) &&
        map.pointUnder(at) === null
      )
        return;
      start.stopPropagation();
      brush(start, map);
    } else {
      drag(start, { end: (event, moved) => moved || click(event, mapped(), at) });
    }
  }

  function hover(event: PointerEvent): void {
    const [{ x, y }, radius] = [viewport.pointer(event), brushRadius.value];
    if (tool.value === "brush" && event.type === "pointermove")
      cover(ring, x - radius, y - radius, 2 * radius, 2 * radius);
    else ring.hidden = true;
  }

  const { signal } = listening;
  viewport.element.addEventListener("pointerdown", press, { capture: true, signal });
  viewport.element.addEventListener("pointermove", hover, { signal });
  viewport.element.addEventListener("pointerleave", hover, { signal });
  const stop = effect(() => {
    viewport.element.dataset.tool = tool.value;
  });
  return () => {
    stop();
    listening.abort();
    rectangle.remove();
    ring.remove();
  };
}
