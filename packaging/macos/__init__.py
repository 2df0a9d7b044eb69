"""The Apple-silicon TacticLens.app."""
