# The defaults of a project. schema.py gives each key's type and range, and docs/project-file.md its meaning.
defaults:
  - vidanimator_schema
  - capture: default
  - transfer: geometric
  - polish: default
  - scene: studio
  - camera: follow
  - _self_

video: {path: "???", start: null, end: null}
character: {path: "???", up: auto, forward: auto, height: null}
motion: {fps: 30, in_place: false, mirror: false, loop: false}
render: {aspect: landscape, size: 720, width: null, height: null, layout: single}
outputs: [glb, bvh, mp4]
artifacts: artifacts
device: auto
