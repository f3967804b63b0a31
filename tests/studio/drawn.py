"""What the page has really drawn, read through the hook that three.js offers to its developer tools."""

import numpy as np

# After each drawing, a canvas holds its scene.
HOOK = """window.__THREE_DEVTOOLS__ = new EventTarget();
__THREE_DEVTOOLS__.addEventListener("observe", ({detail: renderer}) => {
  if (!renderer.isWebGLRenderer) return;
  const render = renderer.render;
  renderer.render = function (scene, camera) {
    render.call(this, scene, camera);
    this.domElement.drawnScene = scene;
    this.domElement.dispatchEvent(new Event("drawn"));
  };
});"""
_VERTICES = """(canvas, every) => {
  const found = [];
  canvas.drawnScene.traverse((mesh) => {
    if (!mesh.isSkinnedMesh) return;
    for (let i = 0; i < mesh.geometry.attributes.position.count; i += every)
      found.push(mesh.getVertexPosition(i, mesh.position.clone()).toArray());
  });
  return found;
}"""
EVERY = 16  # of the vertices
NEXT_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def vertices(tab, panel):
    """(some vertices, xyz) of the figure in a panel, in metres."""
    tab.page.evaluate(NEXT_FRAMES)
    return np.array(tab.region(panel).locator("canvas").evaluate(_VERTICES, EVERY))


def farthest(one, other):
    """The largest distance between the two places of any vertex."""
    return float(np.linalg.norm(one - other, axis=-1).max())
