import type { Signal } from "@preact/signals";
import {
  BufferAttribute,
  BufferGeometry,
  type Material,
  Matrix4,
  type Scene,
  Skeleton,
  SkinnedMesh,
  Vector3,
} from "three";
import type { Clip, Skinning } from "../api/payloads";
import { Armature } from "../motion/armature";
import { clamp } from "../numbers";

const TRAVEL_SMOOTHING = 0.7; // seconds on each side: a camera follows travel slower than this, and ignores sway

export interface Piece {
  geometry: BufferGeometry;
  material: Material;
}

/** Meshes on bones, skinned by the graphics card. */
export class Figure extends Armature {
  readonly meshes: SkinnedMesh[];
  private readonly skeleton: Skeleton;

  /** `vertexOf` gives a geometry's vertices their rows of `skinning`. The meshes have been scaled by `size`. */
  constructor(
    parents: number[],
    pieces: Piece[],
    skinning: Skinning,
    vertexOf: (geometry: BufferGeometry) => (index: number) => number,
    size = 1,
  ) {
    super(parents);
    const inverses = this.bones.map((_, i) => {
      const inverse = new Matrix4().fromArray(skinning.inverseBinds, 16 * i);
      return inverse.setPosition(new Vector3().setFromMatrixPosition(inverse).multiplyScalar(size));
    });
    this.skeleton = new Skeleton(this.bones, inverses);
    this.meshes = pieces.map(({ geometry, material }) => {
      const mesh = new SkinnedMesh(withSkinning(geometry, skinning, vertexOf(geometry)), material);
      mesh.bind(this.skeleton, new Matrix4());
      mesh.frustumCulled = false; // its bounds would be worked out on the processor
      mesh.castShadow = true;
      mesh.boundingSphere = geometry.boundingSphere;
      return mesh;
    });
    this.add(...this.meshes);
  }

  /** Enter the scene as its `current` figure. Gives the function that takes it out and frees it. */
  show(scene: Scene, current: Signal<Figure | null>): () => void {
    scene.add(this);
    current.value = this;
    return () => {
      this.removeFromParent();
      this.skeleton.dispose();
      for (const mesh of this.meshes) mesh.geometry.dispose();
      current.value = null;
    };
  }
}

/** The hips' place on the floor, averaged over the frames around this one. */
export function travel({ fps, frames, path }: Clip, frame: number): [x: number, z: number] {
  const reach = Math.ceil(TRAVEL_SMOOTHING * fps);
  let [x, z] = [0, 0];
  for (let step = -reach; step <= reach; step++) {
    const at = 3 * clamp(frame + step, 0, frames - 1);
    const share = (reach + 1 - Math.abs(step)) / (reach + 1) ** 2;
    [x, z] = [x + share * path[at], z + share * path[at + 2]];
  }
  return [x, z];
}

function withSkinning(plain: BufferGeometry, skinning: Skinning, vertexOf: (index: number) => number): BufferGeometry {
  const count = plain.attributes.position.count;
  const [bones, weights] = [new Uint16Array(4 * count), new Uint16Array(4 * count)];
  for (let index = 0; index < count; index++) {
    const row = 4 * vertexOf(index);
    for (let k = 0; k < 4; k++) {
      bones[4 * index + k] = skinning.bones[row + k];
      weights[4 * index + k] = skinning.weights[row + k];
    }
  }
  const geometry = new BufferGeometry().setIndex(plain.index);
  for (const [name, attribute] of Object.entries(plain.attributes)) geometry.setAttribute(name, attribute);
  geometry.setAttribute("skinIndex", new BufferAttribute(bones, 4));
  return geometry.setAttribute("skinWeight", new BufferAttribute(weights, 4, true));
}

/** The server puts each vertex's number in a model's last UV set. */
export function modelVertices(geometry: BufferGeometry): (index: number) => number {
  const { uv, uv1, uv2, uv3 } = geometry.attributes;
  const numbers = uv3 ?? uv2 ?? uv1 ?? uv;
  return (index) => numbers.getX(index);
}
