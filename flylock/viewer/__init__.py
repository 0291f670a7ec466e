"""The page that shows the loop: live, recorded, or at a failed check. docs/viewer.md describes it."""
