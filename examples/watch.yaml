# vidanimator schedule examples/watch.yaml --every 60
# Put a video in a folder named inbox beside this file, and the next run animates the mascot with it.
version: 2
character: ../src/vidanimator/samples/mascot.glb
outputs: [glb, mp4]
render: {size: 360}
sweep:
  video: [../src/vidanimator/samples/dance.mp4, inbox/*]
