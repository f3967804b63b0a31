// The pipeline's results, fetched as the server announces them.
import { computed } from "@preact/signals";
import { floats } from "../api/arrays";
import { answer, api, type Schemas } from "../api/client";
import { readClip, readMotion, readParts, readShape, readSkinning, type Skinning } from "../api/payloads";
import { loadMeshes, release, type Surface } from "../three/meshes";
import { project } from "./pending";
import { options, results, source, takes } from "./project";
import { resource } from "./resource";
import { showingBefore, view } from "./view";

const at = (key: string) => ({ params: { path: { key } } });
const character = () => results.value.character;

export const humanBody = resource(
  () => (view.value === "upload" && source.value?.aspect !== null ? undefined : "human"),
  async () => {
    const { height, shape, parts, skinning } = await answer(api.GET("/api/human"));
    return { height, shape: readShape(shape), parts: readParts(parts), skinning: readSkinning(skinning) };
  },
);

export const people = resource(
  () => results.value.people,
  async (key) => {
    const sightings = await answer(api.GET("/api/people/{key}", at(key)));
    return sightings.map(({ times, boxes }) => ({ times, boxes: floats(boxes) }));
  },
);

const loadMotion = async (key: string) => ({ key, ...readMotion(await answer(api.GET("/api/motion/{key}", at(key)))) });

/** The motion with no edits, which the pose editor needs between two keys. */
export const captured = resource(() => (view.value === "pose" ? results.value.captured : undefined), loadMotion);

export const motion = resource(
  () => (showingBefore.value ? undefined : results.value.human) ?? results.value.captured,
  loadMotion,
  () => results.value.captured,
);

export const model = resource(character, (key) => loadMeshes(`/api/model/${key}`));

export const standing = resource(
  () => (view.value === "upload" ? character() : undefined),
  (key) => answer(api.GET("/api/standing/{key}", at(key))),
  () => project.value.character ?? undefined,
);

export const ownBones = resource(
  () => (view.value === "upload" ? results.value.own_rig : undefined),
  (key) => answer(api.GET("/api/bones/{key}", at(key))),
);

export const ownRoles = resource(
  () => (ownBones.value?.length ? results.value.bound : undefined),
  (key) => answer(api.GET("/api/roles/{key}", at(key))),
);

let parted: { cut: string; meshes: Promise<Surface[]> } | undefined;

/** The mesh with its fused limbs cut free. Most edits leave the cut as it was, and so do not fetch it again. */
function partedMeshes(animation: string, cut: string): Promise<Surface[]> {
  if (parted?.cut !== cut) {
    parted?.meshes.then(release, () => {});
    parted = { cut, meshes: loadMeshes(`/api/parted/${animation}`) };
    parted.meshes.catch(() => {
      parted = undefined;
    });
  }
  return parted.meshes;
}

export const shape = resource(
  () => (view.value === "weights" ? character() : undefined),
  async (key) => readShape(await answer(api.GET("/api/shape/{key}", at(key)))),
);

export const parts = resource(
  () => (view.value === "weights" ? results.value[showingBefore.value ? "predicted" : "rig"] : undefined),
  async (key) => readParts(await answer(api.GET("/api/parts/{key}", at(key)))),
  character,
);

export const pivots = resource(
  () => (view.value === "weights" ? results.value[showingBefore.value ? "bound" : "actor"] : undefined),
  async (key) => {
    const path = { character: character() ?? "", key };
    const found = await answer(api.GET("/api/pivots/{character}/{key}", { params: { path } }));
    return { ...found, key, positions: floats(found.positions) };
  },
  character,
);

/** The result has the whole cast, or stands where the person did. The other views show one character alone. */
export const isStaged = computed(
  () => view.value === "results" && (takes.value.cast.length > 0 || options.value["scene.option"] === "video"),
);

let skinned: { text: string; skinning: Skinning } | undefined;

/** The same object for as long as the bones and weights are the same, so that a pose edit builds no new figure. */
function sameSkinning(skinning: Schemas["Skinning"], parents: number[]): Skinning {
  const text = JSON.stringify([parents, skinning]);
  if (skinned?.text !== text) skinned = { text, skinning: readSkinning(skinning) };
  return skinned.skinning;
}

export const animation = resource(
  () => {
    const { staged, unedited, animation } = results.value;
    return isStaged.value ? staged : ((showingBefore.value ? unedited : undefined) ?? animation);
  },
  async (key) => {
    const { clip, yaw, skinning, roles, hosts, cut } = await answer(api.GET("/api/animation/{key}", at(key)));
    const meshes = cut ? await partedMeshes(key, `${character()} ${cut}`) : null;
    return { key, yaw, meshes, roles, hosts, clip: readClip(clip), skinning: sameSkinning(skinning, clip.parents) };
  },
  () => `${character()} ${isStaged.value}`,
);
