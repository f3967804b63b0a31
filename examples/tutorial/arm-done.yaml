# arm-start.yaml, with the repair typed as boxes.
version: 2
video: ../../src/vidanimator/samples/dance.mp4
character: {path: ../../src/vidanimator/samples/mascot.glb, up: y, forward: z}
patches:
  - {kind: weight, part: Spine2, box: {min: [-1, 0.3, -1], max: [-0.27, 0.58, 1]}, note: the planted fault}
  - {kind: weight, part: RightForeArm, box: {min: [-0.36, 0.3, -1], max: [-0.27, 0.58, 1]}}
  - {kind: weight, part: RightHand, box: {min: [-1, 0.3, -1], max: [-0.36, 0.58, 1]}}
