"""When a flow is run, and when it is exported."""

from datetime import datetime

# Local times. They differ in every field, so a time that an exporter bakes into its script shows.
RUN_TIME = datetime(2025, 3, 14, 15, 9, 26, 535897)
EXPORT_TIME = datetime(2023, 11, 27, 4, 41, 8, 271828)
