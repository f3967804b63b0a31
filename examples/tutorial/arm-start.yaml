# The right forearm and paw follow the chest. docs/tutorial.md repairs them from the left arm.
version: 2
video: ../../src/vidanimator/samples/dance.mp4
character: {path: ../../src/vidanimator/samples/mascot.glb, up: y, forward: z}
patches:
  - {kind: weight, part: Spine2, box: {min: [-1, 0.3, -1], max: [-0.27, 0.58, 1]}, note: the planted fault}
