import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];
export type Triple = [number, number, number];

export const api = createClient<paths>();
export const UNREACHABLE = "The studio’s server is not answering. Start it again with “vidanimator studio”.";

/** The data of a reply. A refusal is thrown, with the server's own sentence. */
export async function answer<T>(request: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await request.catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (!response.ok) throw refusal(error);
  return data as T;
}

export function refusal(body: unknown): Error {
  const message = (body as Schemas["Problem"] | null)?.message;
  return new Error(message ?? UNREACHABLE);
}

export const catalogue = await answer(api.GET("/api/catalogue"));
