// What this browser draws with.

const SOFTWARE = /SwiftShader|llvmpipe|Basic Render/;

/** Made when it is first needed: a WebGL context is costly, and a browser allows only a few. */
export function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

/** Whether there is no graphics card. Smooth edges would then nearly halve the frame rate. */
export const drawsInSoftware = once(() => {
  const context = document.createElement("canvas").getContext("webgl2");
  const about = context?.getExtension("WEBGL_debug_renderer_info");
  const name = about && context?.getParameter(about.UNMASKED_RENDERER_WEBGL);
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return SOFTWARE.test(name ?? "");
});
