// Everything that the page can ask the server to do to the project.
import { api, type Schemas, type Triple } from "../api/client";
import { change } from "./project";

export const set = (label: string, values: Record<string, unknown>) =>
  change(() => api.PATCH("/api/settings", { body: { label, values } }));

export const turnCharacter = (axis: "x" | "y" | "z", quarters: number) =>
  change(() => api.POST("/api/character/turn", { params: { query: { axis, quarters } } }));

export const travel = (direction: "undo" | "redo") =>
  change(() => api.POST("/api/history/{direction}", { params: { path: { direction } } }));

export const commandJob = (name: string, action: "start" | "stop") =>
  change(() => api.POST("/api/jobs/{name}/{action}", { params: { path: { name, action } } }));

export const editMotion = (patch: Schemas["Patch"], both_sides = false) =>
  change(() => api.POST("/api/edits/motion", { body: { patch, both_sides } }));

export const relabel = (character: string, points: number[], part: string | null, both_sides: boolean) =>
  change(() => api.POST("/api/edits/weights", { body: { character, points, part, both_sides } }));

export const moveJoint = (character: string, joint: string, position: Triple, both_sides: boolean) =>
  change(() => api.POST("/api/edits/joints", { body: { character, joint, position, both_sides } }));

export const changeEdit = (edit: string, body: Schemas["EditChange"]) =>
  change(() => api.PATCH("/api/edits/{edit}", { params: { path: { edit } }, body }));

export const mirrorEdit = (edit: string) =>
  change(() => api.POST("/api/edits/{edit}/mirror", { params: { path: { edit } } }));

export const deleteEdit = (edit: string) =>
  change(() => api.DELETE("/api/edits/{edit}", { params: { path: { edit } } }));
