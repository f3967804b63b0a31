// The character in its scene, through the camera that the renderer will use.
import { computed, effect, signal } from "@preact/signals";
import {
  BackSide,
  Color,
  DirectionalLight,
  Group,
  HemisphereLight,
  Mesh,
  MeshBasicMaterial,
  MeshToonMaterial,
  NeutralToneMapping,
  PlaneGeometry,
  ShadowMaterial,
  Vector3,
} from "three";
import { floats } from "../api/arrays";
import { answer, api } from "../api/client";
import { posesOf } from "../motion/poses";
import { characterFrame } from "../state/clock";
import { options, results } from "../state/project";
import { resource } from "../state/resource";
import { animation, isStaged, model } from "../state/results";
import { saved } from "../state/saved";
import { view } from "../state/view";
import { Figure, modelVertices, type Piece, travel } from "./figure";
import { once } from "./graphics";
import { loadMeshes, release, type Surface } from "./meshes";
import { sun } from "./room";
import { Viewport } from "./viewport";

const OUTLINE = 0.006; // of the character's size
const SHADOW_LIFT = 0.002;

export const shot = resource(
  () => {
    const animation = results.value[isStaged.value ? "staged" : "animation"];
    // The server refuses a shot for one of the two kinds of scene while its project still has the other.
    const [asked, has] = [options.value, saved.value.options].map((each) => each["scene.option"] === "video");
    return view.value === "results" && animation && asked === has ? `${animation}/${saved.value.staging}` : undefined;
  },
  async (key) => {
    const [animation] = key.split("/");
    const [described, built] = await Promise.all([
      answer(api.GET("/api/shot/{animation}", { params: { path: { animation } } })),
      loadMeshes(`/api/set/${animation}`),
    ]);
    return { ...described, built, windows: described.windows ? floats(described.windows) : null };
  },
  () => `${results.value.character} ${isStaged.value}`,
);

type Look = NonNullable<typeof shot.value>["look"];

/** Lights and a catcher of shadows, around the origin. */
function lighting({ key, fills, sky, bounce, ambient, shadow }: Look, size: number): Group {
  const rig = new Group().add(new HemisphereLight(sky, bounce, ambient * Math.PI));
  for (const { towards, colour, strength } of [key, ...fills]) {
    const light =
      towards === key.towards
        ? sun(colour, strength * Math.PI, size)
        : new DirectionalLight(colour, strength * Math.PI);
    light.position.fromArray(towards).setLength(4 * size);
    rig.add(light, light.target);
  }
  const { r, g, b } = new Color(shadow).convertLinearToSRGB();
  const ground = new Mesh(
    new PlaneGeometry(6 * size, 6 * size),
    new ShadowMaterial({ opacity: 1 - (r + g + b) / 3, depthWrite: false }),
  );
  ground.rotateX(-Math.PI / 2).position.y = SHADOW_LIFT * size;
  ground.receiveShadow = true;
  ground.renderOrder = 1;
  return rig.add(ground);
}

function dressed(meshes: Surface[], { toon, outline }: Look, size: number): Piece[] {
  const pieces: Piece[] = meshes.map(({ geometry, material }) => {
    const { color, map, vertexColors, side, alphaTest, transparent, opacity } = material;
    const flat = () => new MeshToonMaterial({ color, map, vertexColors, side, alphaTest, transparent, opacity });
    return { geometry, material: toon ? flat() : material };
  });
  if (!outline) return pieces;
  const ink = new MeshBasicMaterial({ color: outline, side: BackSide });
  ink.defines = { WIDTH: (OUTLINE * size).toExponential(4) };
  ink.onBeforeCompile = (shader) => {
    shader.vertexShader = shader.vertexShader.replace(
      "<begin_vertex>",
      "<begin_vertex>\ntransformed += WIDTH * normal;",
    );
  };
  return [...pieces, ...meshes.map(({ geometry }) => ({ geometry, material: ink }))];
}

export const shotStage = once(() => {
  const viewport = new Viewport();
  const { camera, scene } = viewport;
  const figure = signal<Figure | null>(null);
  const lights = computed(() => shot.value && lighting(shot.value.look, shot.value.size * (isStaged.value ? 2 : 1)));
  viewport.orbit.enabled = false;
  viewport.renderer.toneMapping = NeutralToneMapping;

  effect(() => {
    if (!shot.value || !lights.value) return;
    const { look, size, field_of_view, built } = shot.value;
    for (const { material } of built) material.toneMapped = material.type !== "MeshBasicMaterial";
    const set = new Group().add(lights.value, ...built);
    scene.background = look.transparent ? null : new Color(look.background);
    scene.add(set);
    Object.assign(camera, { fov: field_of_view, near: size / 10, far: 2000 * size }).updateProjectionMatrix();
    return () => {
      set.removeFromParent().traverse((object) => object instanceof DirectionalLight && object.dispose());
      release(built);
    };
  });
  effect(() => {
    if (!shot.value || !model.value || !animation.value) return;
    const { clip, skinning, meshes } = animation.value;
    const pieces = dressed(meshes ?? model.value, shot.value.look, shot.value.size);
    return new Figure(clip.parents, pieces, skinning, modelVertices).show(scene, figure);
  });
  effect(() => {
    viewport.redraw();
    const clip = animation.value?.clip;
    if (!shot.value || !figure.value || clip?.parents.length !== figure.value.bones.length) return;
    const at = Math.min(characterFrame.value, shot.value.eyes.length - 1);
    const [x, z] = travel(clip, at);
    figure.value.assume(posesOf(clip)(at));
    lights.value?.position.set(x, 0, z);
    camera.position.fromArray(shot.value.eyes[at]);
    camera.up.fromArray(shot.value.ups[at]);
    camera.lookAt(new Vector3().fromArray(shot.value.targets[at]));
  });
  return { viewport };
});
