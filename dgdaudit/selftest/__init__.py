"""Differential testing: generated DGDs, run through the rules and through a real operator."""
