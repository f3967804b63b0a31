"""A user's mesh: upright, welded, sampled and skinned. Private."""
