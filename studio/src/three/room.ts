import {
  CanvasTexture,
  DirectionalLight,
  GridHelper,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  ShadowMaterial,
} from "three";

const SHADOW_MAP = 1024; // texels
const SHADOW_BLUR = 3; // texels
const FLOOR = 3.2; // heights across
const GRID_CELL = 0.25; // heights

const flat = (size: number) => new PlaneGeometry(size, size).rotateX(-Math.PI / 2);

/** A distant light whose shadows cover a figure of height 1 near its target. */
export function sun(colour: string, intensity: number, size = 1): DirectionalLight {
  const light = new DirectionalLight(colour, intensity);
  light.castShadow = true;
  light.shadow.mapSize.setScalar(SHADOW_MAP);
  light.shadow.radius = SHADOW_BLUR;
  fitShadow(light, size);
  return light;
}

function fitShadow({ shadow }: DirectionalLight, size: number): void {
  const half = 1.4 * size;
  Object.assign(shadow.camera, { left: -half, right: half, top: half, bottom: -half, near: 0, far: 10 * size });
  shadow.camera.updateProjectionMatrix();
}

function pool(): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 256, height: 256 });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const glow = pen.createRadialGradient(128, 128, 0, 128, 128, 128);
  for (let step = 0; step <= 8; step++)
    glow.addColorStop(step / 8, `hsl(0 0% ${50 + 50 * Math.cos((Math.PI * step) / 8)}%)`);
  pen.fillStyle = glow;
  pen.fillRect(0, 0, 256, 256);
  return new CanvasTexture(canvas);
}

/** Neutral lights and a floor that travel with a figure, over a grid that does not. */
export class Room extends Group {
  private readonly ambient = new HemisphereLight("#f1f3ff", "#9a8fa0");
  private readonly key = sun("#fff4e6", 1);
  private readonly rim = new DirectionalLight("#cdd6ff");
  private readonly grid = new GridHelper(FLOOR * 0.625, 8, "#8b90b5", "#8b90b5");

  constructor() {
    super();
    const glow = new MeshBasicMaterial({ color: "#565b7d", alphaMap: pool(), transparent: true, depthWrite: false });
    const shade = new Mesh(flat(FLOOR), new ShadowMaterial({ opacity: 0.35, depthWrite: false }));
    shade.receiveShadow = true;
    shade.renderOrder = -1;
    const floor = new Mesh(flat(FLOOR), glow);
    floor.renderOrder = -2;
    Object.assign(this.grid.material, { transparent: true, opacity: 0.16, depthWrite: false });
    this.rim.target = this.key.target;
    this.add(floor, shade, this.grid, this.ambient, this.key, this.key.target, this.rim);
    this.light(1, 0);
  }

  /** `angle` is degrees by which the lights are carried around the figure. */
  light(brightness: number, angle: number): void {
    const around = (angle * Math.PI) / 180;
    this.key.position.setFromCylindricalCoords(2.6, around - 0.6, 3);
    this.rim.position.setFromCylindricalCoords(3, around + 2.4, 1.6);
    [this.ambient.intensity, this.key.intensity, this.rim.intensity] = [1.5, 2.1, 1.1].map((x) => x * brightness);
  }

  place(x: number, z: number, height: number): void {
    this.position.set(x, 0, z);
    this.scale.setScalar(height);
    this.grid.position.set(-((x / height) % GRID_CELL), 0, -((z / height) % GRID_CELL));
    fitShadow(this.key, height);
  }
}
