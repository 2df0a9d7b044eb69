"""TacticLens.app, for either kind of Mac."""
