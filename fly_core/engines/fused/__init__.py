"""The layers' fp32 operations, event-driven, vectorised and threaded."""
