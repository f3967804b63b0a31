"""What transfer and polish both measure on an actor: its anatomy, its legs and its scale."""
