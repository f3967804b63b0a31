"""Reading and writing files. Units and axes are converted here and nowhere else. Private."""
