"""What the networks share: layers, weight files and the choice of device. Private."""
