# vidanimator sweep examples/sweep.yaml
# What does polish do for each sample character? Six jobs, from one capture and three riggings.
version: 2
video: {path: ../src/vidanimator/samples/dance.mp4, end: 4}
outputs: [glb, mp4]
render: {size: 360}
sweep:
  character: ../src/vidanimator/samples/*.glb
  polish: [default, none]
