# The words of reference.md. After a change here, or to a key or a command, run `python -m docs.reference`.
# An entry is its meaning, or a mapping: `means`; `unset`, for what happens when a key with no default is left out;
# and `takes`, for a key whose values cannot be read off its reader.
introductions:
  page: >-
    This page lists every [key](#keys), [output](#outputs), [kind of patch](#patches) and [command](#commands).
    `python -m docs.reference` writes it from the code and from `docs/reference.yaml`, so do not edit it here.
  keys: >-
    Set a key in a [project file](project-file.md), as `KEY=VALUE` on the command line, or in `overrides` in
    [Python](python.md). A section's name stands for its `path` or its `option`, as in `video: dance.mp4` and
    `polish=none`. Times are seconds in the source file, whatever the trim.
  outputs: >-
    List them as `"outputs=[glb,fbx]"`. Only the stages that they need are run. `bvh`, `vrma` and `overlay` need no
    character. [Formats](formats.md#files-out) has more about the files.
  patches: >-
    A patch is one edit, in the list `patches`. Patches apply in order. Any patch may have a `note`, and
    `enabled: false` switches it off. A `time` must lie in the source, and gets a warning if it is outside the trim.
    [Conventions](conventions.md#joints-and-parts) lists the joints and parts.
  commands: >-
    `-h` or `--help` prints a command's help, and `vidanimator --version` prints the release. A command exits with 2
    for bad input, 1 for a system fault or a failed job, and 130 for Ctrl-C.

sections:
  video: The source of the motion. See [Capture a motion](capture.md).
  character: The mesh. See [Meshes as they come](meshes.md) and [Rigged characters and avatars](avatars.md).
  motion: >-
    How the motion is played. These apply after the pose patches, in the order `mirror`, `exaggerate`, `speed`, `loop`
    and `in_place`, and they reach `human.bvh` too.
  capture: >-
    Each weight multiplies the cost of some [terms of the fit](how-it-works.md#the-fit). Changing one fits again
    without detecting again, so the weights are cheap to sweep. Changing `hands` or `face` detects again.
  rigging: The numbers of the [automatic rig](how-it-works.md#rigging).
  converter: >-
    The numbers of the [colour-weight converter](how-it-works.md#the-colour-weight-converter), which computes the
    weights after a weight patch. `power` and `bandwidth` only share out what `least_weight` leaves, so set that to 0
    to study them as in the paper.
  transfer: >-
    How the motion is [retargeted](how-it-works.md#transfer). The numbers change nothing on an upright biped with
    ordinary arms, or with `transfer=learned`.
  polish: The [clean-up](how-it-works.md#polish) after retargeting.
  export: >-
    These apply to the GLB, FBX, VRM and USDZ. `human.bvh`, patches and `vidanimator rig` keep the standard names. See
    [A game character](games.md).
  scene: What is around the character in videos and posters. See [A clip to post](posting.md).
  camera: Each camera stands as close as keeps every vertex in the frame.
  render: The picture's size and layout.
  top: A project file also has `version`, which should be 2, and may have Hydra's [`defaults`](project-file.md#compose-it-with-hydra).

keys:
  video.path: A video, a [stock motion](games.md#stock-motions), a BVH file, an animated GLB, glTF or FBX file, or a folder of OBJ frames
  video.clip: {unset: The first, means: "The name of one of a GLB's or an FBX's animations"}
  video.start: {unset: The start, means: "Where the trim begins, in seconds"}
  video.end: {unset: The end, means: "Where the trim ends, in seconds"}
  video.person:
    takes: "A number from 0, or `{time, x, y}`"
    means: "[Whom to follow](capture.md#several-people)"
  video.joints:
    takes: "`{Head: Bone.005, ...}`"
    means: A motion file's names for joints that are not recognised
  video.fov:
    unset: From the file, or 64
    takes: "`auto`, or 10 to 130"
    means: The lens, in degrees across the picture's longer side. Changing it does not detect again
  video.rotate:
    unset: Found
    takes: "`auto`, 0, 90, 180 or 270, which is also -90"
    means: Clockwise degrees that stand the picture up. Changing it does not detect again

  character.path: An OBJ, GLB, glTF, VRM, FBX, PLY or STL mesh
  character.up: The file's axis that points up. Naming it keeps the file's lean
  character.forward: The file's axis along which the character faces. Naming it keeps the file's yaw
  character.turn:
    unset: "`auto`"
    takes: "`auto`, `[x, y, z]`"
    means: Degrees about X, then Y, then Z, after those axes. With both axes named, `auto` is no turn
  character.guessed_for: Written by a run. It is the checksum of the file that the axes and the turn were guessed for, and for any other file they count as `auto`
  character.height: {unset: "[By the mesh](meshes.md#size)", means: "Metres, in every 3D file but the BVH"}
  character.color:
    takes: A name such as `teal`, or a code such as `20a0c0` (in YAML, `"#20a0c0"`)
    means: Replaces the colour of a mesh that has one plain colour or none, and tints any other. Exports get it too
  character.base:
    unset: "`auto`"
    takes: "`auto`, or 0 to 0.95"
    means: The share of the height, from the bottom, that is left out as [a base](meshes.md#bases-props-and-loose-pieces)
  character.keep: {takes: Names, means: "Objects or groups to keep, which would be left out as colliders or lower levels of detail"}
  character.leave_out: {takes: Names, means: "Objects or groups of a glTF, FBX or OBJ file to leave out"}
  character.rig: Whether to [keep the file's own rig](avatars.md)
  character.bones:
    takes: "`{LeftArm: upperarm.l, Neck: none, ...}`"
    means: A kept rig's joint for each [role](avatars.md#correct-the-bone-mapping)

  motion.fps: The animation's frames a second
  motion.in_place: Takes out the travel, and keeps sway and jumps. Standing feet move back as on a treadmill
  motion.mirror: Swaps left and right. Patches name joints as they are before the swap
  motion.loop: "`true` [loops](games.md#loops) the whole motion, and `cycle` keeps only its best cycle"
  motion.speed: Times the source's speed, at the same frame rate. The sound follows and keeps its pitch. Patches and camera keyframes keep their times in the source
  motion.exaggerate: Times the size of each move and jump. Above 1, moves also wind up and overshoot, as in a cartoon. The hips and a standing leg keep their own movement

  capture.smoothing: The Smoothness term. Raise it for less jitter, and lower it for sharper quick moves
  capture.depth_weight: The Shape term. Raise it to follow the pose model's 3D estimate, and lower it to follow the picture alone
  capture.pose_prior_weight: The Body term's usual angles, but not its limits. Raise it for plainer poses, and lower it for unusual ones
  capture.floor_weight: The Floor term. Raise it for feet that hold their place, and lower it for feet that slide, as in skating
  capture.touch_weight: The Touches term. Raise it for firmer touches, and lower it for hands that hover near the body
  capture.option: What captures a video
  capture.hands: Captures wrists, palms and the 30 finger joints. Without it, the human has the body's 22 joints alone
  capture.face: Captures the head's turn and the [expressions](avatars.md#faces) with the face model
  capture.model_dir:
    unset: The built-in models
    means: A folder with `pose_detection.tflite`, `pose_landmark_full.tflite` and `pose_landmark_heavy.tflite`. It may also have `hand_recrop.tflite`, `hand_landmark_lite.tflite` and `face_landmark.tflite`

  rigging.smoothing: The share of the height over which predicted weights are smoothed
  rigging.rigid_size: A loose piece that is less than this share of the height across moves as one, with the surface under it
  rigging.rigid_share: A larger piece is rigid with a part that holds more than this share of its weight. In a figure built of many parts, 0.7 times the share is enough

  converter.power: The power of the distance to a donor. A higher one favours the nearest donors
  converter.bandwidth: The kernel's width `h`, as a multiple of Scott's rule
  converter.least_weight: The least weight that a selected vertex gives its new part, away from the border
  converter.border: The share of the height over which a selection's border is blended, on each side

  transfer.trunk_tilt: The share of the human's lean that a quadruped's trunk takes
  transfer.limb_tilt: The same for its legs, neck and head
  transfer.base_tilt: The same for the base of a character with no legs
  transfer.squash: The share of the human's crouch that a character with no legs shows as a shorter spine
  transfer.gesture: How strongly a body that lacks limbs [rears, leans and rocks](meshes.md#animals-plants-and-other-bodies). At 0 an animal stays on all fours
  transfer.option: The method

  polish.feet: Holds a sole still while the human's is planted
  polish.floor: Gives each sole the human's clearance, so that jumps still leave the floor, and keeps tails, bellies, heads and hands above it
  polish.arms: Keeps arms and legs out of the trunk, the head and each other. A raised arm goes round a big head
  polish.touch: Where the human's hand rests on the head, the trunk, a leg, the floor or the other hand, puts the character's there
  polish.foot_grip: The weight of a standing foot's speed, against 1 for its distance from its place under the body
  polish.foot_smoothing: The seconds over which a leg's correction is smoothed
  polish.arm_stiffness: An arm's depth in the body costs as much as moving the whole arm this many times as far. A leg's costs a share of that
  polish.arm_smoothing: The seconds over which an arm's correction is smoothed
  polish.sway: How far [tails, ears, hair, capes and leaves](meshes.md#tails-ears-hair-and-capes) swing
  polish.option: Sets all of the switches at once

  export.names: The [bones' names](games.md#bone-names)
  export.root_motion: Puts the travel and the heading on a [root bone](games.md#root-motion)

  scene.option: The set
  scene.path: A mesh to use as the set, or an image or a video to use as a backdrop. `scene=FILE` sets it too
  scene.scale: The metres in one unit of your own set
  scene.spot: {unset: Its origin, means: "Where the character starts in your own set, in its coordinates. Shadows fall on the level of this point"}
  scene.performer: With `scene=video`, `keep` leaves the person in the picture and stands the character beside and a little behind them, smaller if the picture has no room

  camera.option: The camera's move
  camera.yaw:
    unset: 0, or 35 for a long animal
    means: Degrees around the character, from +Z towards its left. If the performer of a BVH file or an OBJ sequence faces more than 60° away on average, the default goes round to their front, and so do a built-in scene and its lights
  camera.pitch: Degrees by which the camera looks down
  camera.distance: Times the least distance that keeps the character in the frame
  camera.keyframes:
    takes: "A list of `{time, yaw, pitch, distance}`"
    means: Each needs a `time`, and takes what it leaves out from the keyframes around it. Giving them chooses `camera=keyframes`

  render.aspect: {takes: "`landscape` (16:9), `vertical` (9:16), `square`", means: "The picture's shape"}
  render.size: Pixels on the shorter side
  render.width: {unset: By the aspect and the size, means: Pixels. An odd number is rounded up}
  render.height: {unset: By the aspect and the size, means: Pixels. An odd number is rounded up}
  render.layout: Whether to [show the source too](posting.md#show-the-source-too)

  outputs: The [files to write](#outputs)
  artifacts: The folder of the cache, which is called the store. The default is in the working directory
  artifacts_gb: The gigabytes under which the store keeps itself. What one run needs is always kept
  device: "[Where the networks run](speed.md#gpus)"
  clips:
    takes: "Up to 200 of `{name, video, motion, patches}`, or of paths"
    means: In place of `video`, [several named animations](games.md#several-clips) in one file. A `name` has up to 60 characters, and no two may differ only in letter case or punctuation
  cast:
    takes: "Up to 8 of `{person, character, patches}`, or of paths"
    means: In place of `character`, [one character for each of several people](posting.md#several-performers)
  patches: {takes: "A list of [patches](#patches)", means: "Edits, applied in order"}

options:
  capture:
    deepmotion: Uploads the video to [DeepMotion's paid service](capture.md#deepmotion)
    default: BlazePose's `heavy` model and a body fit, offline
    fast: The same with the smaller `full` model
  transfer:
    geometric: Each part turns as the human's does
    learned: The paper's network, for comparison. It knows only bipeds, and stretches joints
  polish:
    default: Every switch is on
    none: Every switch is off
  camera:
    dolly: Eases in from 1.7 times the distance
    fixed: Stands still, and sees the whole clip
    follow: Follows travel, ignores sway, and makes room ahead of a jump. In front of a backdrop it stands still
    keyframes: Passes smoothly through `camera.keyframes`
    orbit: Circles at 30° a second, or once over a clip longer than 12 s
  scene:
    studio: A built-in set. Each is sized to the character and its travel
    stage: A built-in set
    meadow: A built-in set
    toon: A built-in set
    neon: A built-in set
    green: A green screen of one flat colour, `#00b140`, with no shadow and no green light
    transparent: The character and its shadow. WebM keeps the alpha, GIF keeps it as all or nothing, and MP4 shows white
    custom: The file in `scene.path`. Giving that key chooses this option
    video: "[The source video itself](posting.md#in-your-own-video)"

outputs:
  glb: The mesh with its materials, skin and animations, uncompressed
  bvh: The captured and edited human motion, in centimetres and Y up, with a T-pose at rest
  obj: A folder with `rest.obj`, a file for each frame from `frame_0001.obj` on, and their shared materials and textures
  usd: UsdSkel, with preview materials and no blend shapes. It needs `pip install ".[usd]"`
  fbx: Binary FBX 7.4 in metres, with the skin, every clip, the blend shapes, and the colour, normal and emissive textures inside
  vrm: The [avatar](avatars.md#vrm) with the new animation inside. It needs a VRM character that keeps its rig
  vrma: A [VRM animation](avatars.md#vrm), which any avatar can play
  mp4: H.264, yuv420p, BT.709 and faststart, with the source's sound as stereo AAC
  gif: A looping GIF, with at most 640 pixels a side and 25 frames a second
  webm: VP9 with alpha, and the sound as Opus
  poster: Three moments of the clip in one picture
  overlay: The captured skeleton drawn on the source video. It needs a video, and `capture=default` or `fast`

patches:
  pose:
    means: >-
      Turns or moves one joint of the human at one time. It needs `rotate` or `rotation`, or `translate`. It acts fully
      on the frame nearest its `time`, and fades along half a cosine on each side.
    example: "{kind: pose, time: 3.3, joint: LeftArm, rotate: [0, 0, 30], blend: 0.25}"
    fields:
      time: &time Seconds in the source file
      joint: &joint {takes: "Any joint, fingers included", means: The joint to change}
      rotate: Adds a turn, in degrees about the joint's own X, then Y, then Z. In the T-pose those are the world's axes, so `[0, 0, 30]` raises `LeftArm` and lowers `RightArm`. `[0, 0, -60]` curls a left finger, and the right hand's curl the other way
      rotation: Sets the joint's rotation in its parent's frame. Neighbouring frames get a fading share of the same change, so they keep their movement
      translate: Moves the joint and all below it, in metres in the parent's frame. On the character the move is scaled by its height
      blend: &blend The seconds over which it fades on each side. 0 changes one frame alone
  reach:
    means: Bends a limb so that its hand or foot is at a place, as inverse kinematics does.
    example: "{kind: reach, time: 2.0, joint: RightHand, position: [-0.3, 0.7, 0.2]}"
    fields:
      time: *time
      joint: {takes: "`LeftHand`, `RightHand`, `LeftFoot`, `RightFoot`", means: The end of the limb}
      position: Metres from `Hips`, along its axes
      blend: *blend
  interpolate:
    means: Replaces the frames between two times with a smooth passage, which removes a glitch.
    example: "{kind: interpolate, start: 4.1, end: 4.6, joint: LeftArm}"
    fields:
      start: *time
      end: The same, after `start`
      joint: {takes: "Any joint, fingers included", means: It acts on this joint and all below it}
  offset:
    means: Turns or moves a joint by the same amount in every frame, in its parent's frame. It needs `rotate` or `translate`.
    example: "{kind: offset, joint: LeftArm, rotate: [0, 0, 15]}"
    fields:
      joint: *joint
      rotate: Degrees
      translate: Metres
  spread:
    means: Holds an arm or a leg further from the middle of the body in every frame, or closer.
    example: "{kind: spread, joint: LeftArm, angle: 10}"
    fields:
      joint: {takes: "`LeftArm`, `RightArm`, `LeftUpLeg`, `RightUpLeg`", means: The start of the limb}
      angle: Degrees, negative for closer. A limb that hangs down or points straight up turns by all of it, and one that already points straight out stays
  weight:
    means: >-
      Makes `part` the strongest part of the vertices that meet every selector given, and changes no other vertex's
      strongest part. It needs at least one selector. A selection that matches nothing is an error, and so is a saved
      position that is not a vertex of the mesh.
    example: "{kind: weight, part: Head, box: {min: [-1, 0.7, -1], max: [1, 1, 1]}}"
    fields:
      part: {takes: "Any part, fingers included", means: The part that the vertices will follow. It may be a finger that the hand does not have yet}
      box:
        takes: "`{min: [x, y, z], max: [x, y, z]}`"
        means: Selects a box in the [unit frame](conventions.md#space-and-time), where y runs from 0 to 1
      from_part: {takes: "Any part, fingers included", means: "Selects the vertices that follow this part. A hand includes its fingers. Where no vertex follows it most, as with a short neck, selects those that it moves most"}
      vertices: Selects the positions in a `.npy` file, in the mesh file's own coordinates. The studio writes these
  joint:
    means: Moves the point of the character about which a part turns.
    example: "{kind: joint, joint: LeftArm, position: [0.2, 1.4, 0]}"
    fields:
      joint: *joint
      position: In the mesh file's own coordinates
