import { PerspectiveCamera, Plane, Raycaster, Scene, Spherical, Vector2, Vector3, WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { clamp } from "../numbers";
import { drawsInSoftware } from "./graphics";

const FIELD_OF_VIEW = 30; // degrees
const PITCH = 0.12; // radians by which the camera starts out looking down
const MARGIN = 1.18; // of the picture, over what is framed
const SHARPEST = 2; // device pixels to a CSS pixel

/** A 3D picture that outlives the view that shows it, and is drawn only when something has changed. */
export class Viewport {
  readonly element = document.createElement("div");
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly renderer = new WebGLRenderer({ antialias: !drawsInSoftware(), alpha: true });
  readonly orbit = new OrbitControls(this.camera, this.renderer.domElement);
  readonly size = new Vector2();
  /** Called after each drawing, to keep HTML in step with it. */
  readonly drawn = new Set<() => void>();
  private requested = false;
  private framed = { centre: new Vector3(), width: 1, height: 1 };
  private yaw = 0; // radians
  private touched = false;

  constructor() {
    this.element.className = "viewport";
    this.element.append(this.renderer.domElement);
    this.renderer.shadowMap.enabled = true;
    this.orbit.addEventListener("change", () => this.redraw());
    this.orbit.addEventListener("start", () => {
      this.touched = true;
    });
    new ResizeObserver(() => this.resize()).observe(this.element);
  }

  redraw(): void {
    if (this.requested) return;
    this.requested = true;
    requestAnimationFrame(() => {
      this.requested = false;
      this.draw();
    });
  }

  /** Look from the front at something of this size, and go back to that on `home`. */
  frame(centre: Vector3, width: number, height: number): void {
    this.framed = { centre: centre.clone(), width, height };
    this.home();
  }

  /** From which side `home` looks. A camera that the user has moved stays where it is. */
  face(degrees: number): void {
    this.yaw = (degrees * Math.PI) / 180;
    if (!this.touched) this.home();
  }

  home(): void {
    const { centre, width, height } = this.framed;
    const rise = 2 * Math.tan((this.camera.fov * Math.PI) / 360);
    const distance = (MARGIN * Math.max(height, width / this.camera.aspect)) / rise;
    this.touched = false;
    this.orbit.target.copy(centre);
    this.camera.position.setFromSphericalCoords(distance, Math.PI / 2 - PITCH, this.yaw).add(centre);
    [this.camera.near, this.camera.far] = [height / 20, height * 200];
    [this.orbit.minDistance, this.orbit.maxDistance] = [height / 4, distance * 4];
    this.camera.updateProjectionMatrix();
    this.orbit.update();
    this.redraw();
  }

  /** Carry the camera along with what it frames. */
  follow(x: number, z: number): void {
    const step = new Vector3(x - this.framed.centre.x, 0, z - this.framed.centre.z);
    for (const point of [this.framed.centre, this.orbit.target, this.camera.position]) point.add(step);
    this.redraw();
  }

  /** `turn` is radians around the target, `rise` a share of its height, and `approach` the log of the distance. */
  move({ turn = 0, rise = 0, approach = 0 }): void {
    const { target, minDistance, maxDistance } = this.orbit;
    const around = new Spherical().setFromVector3(this.camera.position.clone().sub(target));
    around.theta += turn;
    around.radius = clamp(around.radius * Math.exp(-approach), minDistance, maxDistance);
    target.y += rise * this.framed.height;
    this.camera.position.setFromSpherical(around).add(target);
    this.touched = true;
    this.orbit.update();
  }

  /** Pixels from the top left. */
  pixelOf(point: Vector3): Vector2 {
    const { x, y } = point.clone().project(this.camera);
    return new Vector2((1 + x) / 2, (1 - y) / 2).multiply(this.size);
  }

  pointer(event: MouseEvent): Vector2 {
    const { left, top } = this.element.getBoundingClientRect();
    return new Vector2(event.clientX - left, event.clientY - top);
  }

  /** The point under a pixel that is as deep in the picture as `through`. */
  pointAt(pixel: Vector2, through: Vector3): Vector3 {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * pixel.x) / this.size.x - 1, 1 - (2 * pixel.y) / this.size.y), this.camera);
    const plane = new Plane().setFromNormalAndCoplanarPoint(this.camera.getWorldDirection(new Vector3()), through);
    return caster.ray.intersectPlane(plane, new Vector3()) ?? through;
  }

  private draw(): void {
    if (!this.element.isConnected || !this.size.x) return;
    this.renderer.render(this.scene, this.camera);
    for (const listener of this.drawn) listener();
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.element;
    if (!clientWidth || !clientHeight) return;
    this.size.set(clientWidth, clientHeight);
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, SHARPEST));
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.updateProjectionMatrix();
    if (this.orbit.enabled && !this.touched) this.home();
    this.draw(); // resizing has cleared the canvas
  }
}
