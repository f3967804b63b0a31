import { signal } from "@preact/signals";
import {
  Box3,
  DirectionalLight,
  Group,
  HemisphereLight,
  OrthographicCamera,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";
import { catalogue } from "../api/client";
import { once } from "./graphics";
import { loadMeshes, release } from "./meshes";

const SIDE = 80; // pixels

/** Small pictures of the sample characters, by name, as they are drawn. */
export const thumbnails = once(() => {
  const pictures = signal<Record<string, string>>({});
  const draw = async () => {
    const renderer = new WebGLRenderer({ antialias: true, alpha: true });
    const light = new DirectionalLight("#ffffff", 2);
    renderer.setSize(SIDE, SIDE);
    light.position.set(-1, 2, 3);
    for (const name of catalogue.sample_characters) {
      const meshes = await loadMeshes(`/api/samples/character/${name}`);
      const figure = new Group().add(...meshes).rotateY(0.5);
      const box = new Box3().setFromObject(figure);
      const half = Math.max(...box.getSize(new Vector3()).setZ(0)) / 2;
      const camera = new OrthographicCamera(-half, half, half, -half, -9 * half, 9 * half);
      box.getCenter(camera.position);
      renderer.render(new Scene().add(figure, light, new HemisphereLight("#ffffff", "#888888", 1.6)), camera);
      pictures.value = { ...pictures.value, [name]: renderer.domElement.toDataURL() };
      release(meshes);
    }
    renderer.dispose();
    renderer.forceContextLoss();
  };
  draw().catch(() => {}); // the names alone will do
  return pictures;
});
