"""From a mesh to an actor: standing it up, predicting weights and joints, and making bones. Private."""
