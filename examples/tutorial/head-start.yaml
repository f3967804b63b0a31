# The back of the head follows the chest. docs/tutorial.md gives it to the head.
version: 2
video: ../../src/vidanimator/samples/dance.mp4
character: {path: ../../src/vidanimator/samples/mascot.glb, up: y, forward: z}
patches:
  - {kind: offset, joint: Head, rotate: [25, 0, 0], note: a bowed head shows the fault}
  - {kind: weight, part: Spine2, box: {min: [-1, 0.66, -1], max: [1, 1, -0.02]}, note: the planted fault}
