import { ArrowDown, ArrowUp, Focus, RotateCcw, RotateCw, ZoomIn, ZoomOut } from "lucide-preact";
import { partsStage } from "../../three/partsStage";
import { Button } from "../../ui/controls";
import { type Keys, useKeys } from "../../ui/keys";

const [APPROACH, RISE, TURN] = [0.12, 0.05, Math.PI / 12];

const MOVES = [
  { key: "W", label: "Closer", icon: ZoomIn, step: { approach: APPROACH } },
  { key: "S", label: "Further", icon: ZoomOut, step: { approach: -APPROACH } },
  { key: "Q", label: "Up", icon: ArrowUp, step: { rise: RISE } },
  { key: "E", label: "Down", icon: ArrowDown, step: { rise: -RISE } },
  { key: "A", label: "Turn left", icon: RotateCw, step: { turn: TURN } },
  { key: "D", label: "Turn right", icon: RotateCcw, step: { turn: -TURN } },
];

const home = () => partsStage().character.home();
const KEYS: Keys = { f: home };
for (const { key, step } of MOVES) KEYS[key.toLowerCase()] = () => partsStage().character.move(step);

export function ViewButtons() {
  useKeys(KEYS);
  return (
    <div class="toolbar">
      {MOVES.map(({ key, label, icon }) => (
        <Button
          key={key}
          kind="icon"
          label={label}
          hint={`${label} (${key})`}
          icon={icon}
          onClick={KEYS[key.toLowerCase()]}
        />
      ))}
      <Button kind="icon" label="Reset the view" hint="Reset the view (F)" icon={Focus} onClick={home} />
    </div>
  );
}
