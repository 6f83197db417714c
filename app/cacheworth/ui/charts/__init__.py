"""Shows chart descriptions as pyqtgraph plots."""
