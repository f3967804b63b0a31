# A flower as it is rigged automatically. docs/tutorial.md gives it a leg and two arms.
version: 2
video: ../../src/vidanimator/samples/dance.mp4
character: {path: ../../src/vidanimator/samples/flower.glb, up: y, forward: z}
