"""What ICU 77.1 answered for seeded random texts. It has Unicode 16, and glyphmill 0.4.0 drew by its answers.

Each entry is a function's arguments, and then its result. It is a record, so it is not made again with a newer ICU.
"""

import json
from pathlib import Path

BY_ICU = json.loads(Path(__file__).with_name("recorded.json").read_bytes())
