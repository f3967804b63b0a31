import { BufferAttribute, BufferGeometry, Mesh, type MeshStandardMaterial } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { Shape } from "../api/payloads";

export type Surface = Mesh<Mesh["geometry"], MeshStandardMaterial>;
const MOST_METAL = 0.3; // with no surroundings to reflect, a true metal would be black

/** A GLB's meshes, one for each material. An empty reply has none. */
export async function loadMeshes(address: string): Promise<Surface[]> {
  const reply = await fetch(address);
  if (!reply.ok) throw new Error("A mesh could not be fetched from the studio’s server.");
  const data = await reply.arrayBuffer();
  const meshes: Surface[] = [];
  if (!data.byteLength) return meshes;
  (await new GLTFLoader().parseAsync(data, "")).scene.traverse((object) => {
    if (object instanceof Mesh) meshes.push(object);
  });
  for (const { material } of meshes) {
    if (material.metalness > MOST_METAL) material.metalness = MOST_METAL;
  }
  return meshes;
}

export function shapeGeometry({ points, faces }: Shape): BufferGeometry {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(faces, 1));
  geometry.setAttribute("position", new BufferAttribute(points.slice(), 3)).computeVertexNormals();
  geometry.computeBoundingSphere();
  return geometry;
}

/** Free what the graphics card holds of them. It is sent again if they are drawn again. */
export function release(meshes: Mesh[]): void {
  for (const { geometry, material } of meshes) {
    geometry.dispose();
    for (const value of Object.values(material)) if (value?.isTexture) value.dispose();
  }
}
