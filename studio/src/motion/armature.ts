import { Bone, Group } from "three";
import type { Pose } from "./poses";

/** A tree of bones that can be put into a pose, turned by hand, and read back. */
export class Armature extends Group {
  readonly bones: Bone[];

  constructor(readonly parents: number[]) {
    super();
    this.bones = parents.map(() => new Bone());
    for (const [index, parent] of parents.entries()) (this.bones[parent] ?? this).add(this.bones[index]);
  }

  assume({ rotations, translations }: Pose): this {
    for (const [index, bone] of this.bones.entries()) {
      bone.quaternion.fromArray(rotations, 4 * index);
      bone.position.fromArray(translations, 3 * index);
    }
    this.updateMatrixWorld();
    return this;
  }

  /** The pose that its bones have now. */
  snapshot(): Pose {
    return {
      rotations: new Float32Array(this.bones.flatMap((bone) => [...bone.quaternion])),
      translations: new Float32Array(this.bones.flatMap((bone) => [...bone.position])),
    };
  }
}
