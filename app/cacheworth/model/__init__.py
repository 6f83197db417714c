"""The frozen types of a plan. They check themselves, and engine/ does their arithmetic."""
