// The server's results, unpacked.
import { bytes, floats, indices, shorts } from "./arrays";
import type { Schemas } from "./client";

export function readClip(clip: Schemas["Take"]) {
  return {
    ...clip,
    rest: floats(clip.rest),
    rotations: floats(clip.rotations),
    translations: floats(clip.translations),
    path: floats(clip.path),
  };
}

export function readSkinning(skinning: Schemas["Skinning"]) {
  return {
    bones: shorts(skinning.bones),
    weights: shorts(skinning.weights),
    inverseBinds: floats(skinning.inverse_binds),
  };
}

export function readShape(shape: Schemas["Shape"]) {
  return { points: floats(shape.points), faces: indices(shape.faces), pieces: indices(shape.pieces) };
}

export function readParts(parts: Schemas["Parts"]) {
  return { labels: bytes(parts.labels), joints: floats(parts.joints) };
}

export function readMotion({
  clip,
  yaw,
  confidence,
  in_video,
  quarters,
  expressions,
  expression_names,
}: Schemas["HumanMotion"]) {
  return {
    clip: readClip(clip),
    yaw,
    quarters,
    confidence: confidence ? floats(confidence) : null,
    inVideo: in_video ? floats(in_video) : null,
    expressions: expressions ? floats(expressions) : null,
    expressionNames: expression_names,
  };
}

export type Clip = ReturnType<typeof readClip>;
export type Skinning = ReturnType<typeof readSkinning>;
export type Shape = ReturnType<typeof readShape>;
export type Parts = ReturnType<typeof readParts>;
