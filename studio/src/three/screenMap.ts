import { Matrix4, type Vector2 } from "three";
import type { Shape } from "../api/payloads";
import type { Viewport } from "./viewport";

const SKIN = 0.004; // heights behind the surface at which a point still counts as on it

/** Where a shape's points lie in a viewport and which can be seen, for as long as the camera stays where it is. */
export class ScreenMap {
  readonly x: Float32Array;
  readonly y: Float32Array;
  private readonly nearness: Float32Array; // one over each point's depth, which is linear across a face
  private readonly nearest: Float32Array; // the same for the surface at each pixel
  private readonly faceAt: Int32Array;
  private readonly width: number;
  private readonly height: number;

  constructor(
    private readonly shape: Shape,
    { camera, size }: Viewport,
  ) {
    const { points, faces, pieces } = shape;
    [this.width, this.height] = [size.x, size.y];
    [this.x, this.y, this.nearness] = [0, 0, 0].map(() => new Float32Array(pieces.length));
    camera.updateMatrixWorld();
    const m = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse).elements;
    for (let point = 0; point < pieces.length; point++) {
      const [a, b, c] = [points[3 * point], points[3 * point + 1], points[3 * point + 2]];
      const depth = m[3] * a + m[7] * b + m[11] * c + m[15];
      const nearness = depth > camera.near ? 1 / depth : Number.NaN; // which fails every test below
      this.x[point] = ((1 + (m[0] * a + m[4] * b + m[8] * c + m[12]) * nearness) * this.width) / 2;
      this.y[point] = ((1 - (m[1] * a + m[5] * b + m[9] * c + m[13]) * nearness) * this.height) / 2;
      this.nearness[point] = nearness;
    }
    this.nearest = new Float32Array(this.width * this.height);
    this.faceAt = new Int32Array(this.width * this.height).fill(-1);
    for (let face = 0; face < faces.length / 3; face++) this.draw(face);
  }

  /** Whether the point is no further than the surface at one of the four pixels around it. */
  visible(point: number): boolean {
    const [x, y] = [Math.floor(this.x[point]), Math.floor(this.y[point])];
    if (!(x >= 0 && y >= 0 && x < this.width - 1 && y < this.height - 1)) return false;
    const [at, near] = [y * this.width + x, this.nearest];
    const furthest = Math.min(near[at], near[at + 1], near[at + this.width], near[at + this.width + 1]);
    return 1 / this.nearness[point] <= 1 / furthest + SKIN;
  }

  /** The nearest corner of the face under a pixel. */
  pointUnder({ x, y }: Vector2): number | null {
    const face = this.faceAt[Math.round(y) * this.width + Math.min(Math.round(x), this.width - 1)] ?? -1;
    if (face < 0) return null;
    const gap = (point: number) => Math.hypot(this.x[point] - x, this.y[point] - y);
    return this.shape.faces.subarray(3 * face, 3 * face + 3).reduce((a, b) => (gap(b) < gap(a) ? b : a));
  }

  private draw(face: number): void {
    const { x, y, nearness, shape } = this;
    const [a, b, c] = [shape.faces[3 * face], shape.faces[3 * face + 1], shape.faces[3 * face + 2]];
    const area = (x[b] - x[a]) * (y[c] - y[a]) - (x[c] - x[a]) * (y[b] - y[a]);
    const right = Math.min(Math.max(x[a], x[b], x[c]), this.width - 1);
    const bottom = Math.min(Math.max(y[a], y[b], y[c]), this.height - 1);
    for (let row = Math.max(Math.ceil(Math.min(y[a], y[b], y[c])), 0); row <= bottom; row++) {
      for (let column = Math.max(Math.ceil(Math.min(x[a], x[b], x[c])), 0); column <= right; column++) {
        const u = ((column - x[a]) * (y[c] - y[a]) - (x[c] - x[a]) * (row - y[a])) / area;
        const v = ((x[b] - x[a]) * (row - y[a]) - (column - x[a]) * (y[b] - y[a])) / area;
        if (!(u >= 0 && v >= 0 && u + v <= 1)) continue;
        const [at, here] = [row * this.width + column, (1 - u - v) * nearness[a] + u * nearness[b] + v * nearness[c]];
        if (here > this.nearest[at]) [this.nearest[at], this.faceAt[at]] = [here, face];
      }
    }
  }
}
