"""The default policy, with one change: every dish costs a tenth less."""

import json
import sys

for line in sys.stdin:
    answer = json.loads(line)["advice"]
    for item in answer["menu"]:
        item["price"] = max(1, 0.9 * item["price"])
    print(json.dumps(answer), flush=True)
