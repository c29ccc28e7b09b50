"""What some commands need before they can be accepted. A key is a name, or a (name, game)."""

import re

PRELUDES = {
    "table open": ["/table close"],
    "fight start": ["/fight end"],
}
EXAMPLES = {}
BLANKS = {}
SPARED = re.compile("$^")
