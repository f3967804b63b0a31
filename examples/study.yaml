# vidanimator study build examples/study.yaml
# vidanimator study serve study
# The patches are there to make the sides differ. In a real study, correct each case in the studio and name its project.
version: 2
title: How well do these characters dance?
seed: 1
consent: |
  This is an example. Say here who runs the study, what is stored and for how long, and whom to ask.

  Taking part is voluntary, and you may stop at any time.
background:
  - {question: "How old are you?", kind: number}
  - {question: "How often do you watch 3D animation?", options: [Never, Sometimes, Every week]}
video: {path: ../src/vidanimator/samples/dance.mp4, end: 4}
cases:
  - name: mascot
    category: humanoid
    character: ../src/vidanimator/samples/mascot.glb
    patches:
      - {kind: offset, joint: LeftArm, rotate: [0, 0, 15], note: clear the belly}
      - {kind: offset, joint: RightArm, rotate: [0, 0, -15]}
  - name: dinosaur
    category: humanoid
    character: ../src/vidanimator/samples/dinosaur.glb
    patches:
      - {kind: pose, time: 2, joint: Head, rotate: [0, 30, 0], blend: 0.6}
  - name: flower
    category: non-humanoid
    character: ../src/vidanimator/samples/flower.glb
    patches:
      - {kind: pose, time: 1.5, joint: Spine, rotate: [0, 0, 15], blend: 0.6}
