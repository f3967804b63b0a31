"""Human bodies, and the sample video that one of them dances in."""
