"""One least-squares solve for feet, floor, touches and collisions, and the figures that measure them. Private."""
