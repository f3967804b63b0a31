"""Questionnaire studies: the stimuli, the questionnaire and its statistics. Private."""
