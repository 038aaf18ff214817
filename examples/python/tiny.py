"""The least that a policy can be: one portion each of twenty simple dishes."""

import json
import sys

for line in sys.stdin:
    request, answer = json.loads(line), {}
    if request["type"] == "plan":
        recipes = request["snapshot"]["recipes"]
        dishes = sorted(recipes, key=lambda r: len(r["ingredients"]))[:20]
        needs = [name for dish in dishes for name in dish["ingredients"]]
        answer["bids"] = [{"ingredient": n, "bid": 3, "quantity": 1} for n in needs]
        answer["menu"] = [{"name": d["name"], "price": 250} for d in dishes]
    print(json.dumps(answer), flush=True)
