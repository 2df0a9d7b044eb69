"""Who uses which tactics, and when."""
