"""What the rigging and transfer networks share: layers, weight files and the choice of device. Private."""
