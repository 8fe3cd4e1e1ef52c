"""The operator lane: anything that ALE or the console can do, confirmed and journalled."""
