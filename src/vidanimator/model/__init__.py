"""The types that every stage shares, with rotations, kinematics and skinning. Private."""
