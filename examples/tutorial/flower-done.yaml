# The stem follows the left leg, and the leaves follow the arms.
version: 2
video: ../../src/vidanimator/samples/dance.mp4
character: {path: ../../src/vidanimator/samples/flower.glb, up: y, forward: z}
patches:
  - {kind: weight, part: LeftUpLeg, box: {min: [-0.2, 0.17, -1], max: [0.2, 0.29, 1]}}
  - {kind: weight, part: LeftLeg, box: {min: [-0.2, 0.07, -1], max: [0.2, 0.17, 1]}}
  - {kind: weight, part: LeftFoot, box: {min: [-0.2, 0, -1], max: [0.2, 0.07, 1]}}
  - {kind: weight, part: LeftArm, box: {min: [0.05, 0.3, -1], max: [0.2, 0.45, 1]}}
  - {kind: weight, part: RightArm, box: {min: [-0.2, 0.3, -1], max: [-0.05, 0.45, 1]}}
  - {kind: weight, part: LeftForeArm, box: {min: [0.2, 0.3, -1], max: [1, 0.51, 1]}}
  - {kind: weight, part: RightForeArm, box: {min: [-1, 0.3, -1], max: [-0.2, 0.51, 1]}}
