import type { ComponentChildren } from "preact";

interface Props {
  aspect: number; // width over height, before it is turned
  quarters: number; // counter-clockwise quarter turns
  kind?: string; // a further class
  children: ComponentChildren;
}

/** As large as fits in its letterbox. Its children are turned with it. */
export function Picture({ aspect, quarters, kind = "", children }: Props) {
  return (
    <div
      class={`picture ${kind} ${quarters % 2 ? "sideways" : ""}`}
      style={{ "--aspect": aspect, "--turn": `${90 * quarters}deg` }}
    >
      {children}
    </div>
  );
}
