"""The screens for working as a team and for keeping answers safe."""
