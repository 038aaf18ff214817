"""A policy to start from: a wide menu, priced by prestige, with stock to match.

    cucina tournament --policy 'exec:python3 policy.py'

docs/policy.md explains the protocol. Standard output is for answers only, so
print anything else with file=sys.stderr.
"""

import json
import math
import sys
from collections import Counter
from typing import TypedDict

MENU_SIZE = 100
MARKUP = 4.0  # the price of a point of prestige
SPARE = 2.0  # portions bought for each customer expected
FIRST_GUESS = 30  # customers, before we have seen any


# The parts of the snapshot that this policy reads. docs/policy.schema.json has all.
class Recipe(TypedDict):
    name: str
    prestige: int
    ingredients: dict[str, int]


class Bid(TypedDict):
    ingredient: str
    bid: int
    quantity: int


class Purchase(Bid):
    restaurant_id: int
    status: str


class Turn(TypedDict):
    offered: list[Bid]
    bids: list[Purchase]
    meals: dict[str, list[object]]


class Limits(TypedDict, total=False):
    min_bid: int
    max_menu_size: int
    banned_dishes: list[str]
    banned_ingredients: list[str]


class Snapshot(TypedDict):
    self: int
    budget: int
    limits: Limits
    recipes: list[Recipe]
    history: list[Turn]


def choose_dishes(snapshot: Snapshot) -> list[Recipe]:
    """Return the allowed dishes that give the most prestige for an ingredient."""
    limits = snapshot["limits"]
    allowed = [
        recipe
        for recipe in snapshot["recipes"]
        if recipe["name"] not in limits["banned_dishes"]
        and recipe["ingredients"].keys().isdisjoint(limits["banned_ingredients"])
    ]
    allowed.sort(key=lambda r: len(r["ingredients"]) / (r["prestige"] + 1))
    return allowed[: min(MENU_SIZE, limits.get("max_menu_size", MENU_SIZE))]


def expected_customers(snapshot: Snapshot) -> int:
    """Return the most that came in any of the last three turns."""
    us = str(snapshot["self"])
    came = [len(turn["meals"].get(us, [])) for turn in snapshot["history"][-3:]]
    return max(came, default=0) or FIRST_GUESS


def unit_prices(snapshot: Snapshot) -> dict[str, int]:
    """Return our last bid for each ingredient, plus 1 where we went short."""
    if not snapshot["history"]:
        return {}
    last = snapshot["history"][-1]
    won: Counter[str] = Counter()
    for row in last["bids"]:
        if row["restaurant_id"] == snapshot["self"] and row["status"] == "COMPLETED":
            won[row["ingredient"]] += row["quantity"]
    return {
        row["ingredient"]: row["bid"] + (won[row["ingredient"]] < row["quantity"])
        for row in last["offered"]
    }


def plan(snapshot: Snapshot) -> dict[str, object]:
    """Return this turn's bids, and the menu to list if they fill."""
    dishes = choose_dishes(snapshot)
    portions = SPARE * expected_customers(snapshot)
    prices, opening = unit_prices(snapshot), max(2, snapshot["limits"]["min_bid"])
    while True:
        needs: Counter[str] = Counter()
        for dish in dishes:
            needs.update(dish["ingredients"])
        bids = [
            Bid(
                ingredient=name,
                bid=prices.get(name, opening),
                quantity=math.ceil(uses * portions / len(dishes)),
            )
            for name, uses in needs.items()
        ]
        if sum(b["bid"] * b["quantity"] for b in bids) <= snapshot["budget"]:
            break
        dishes, portions = dishes[: len(dishes) * 9 // 10], portions * 0.9
    menu = [
        {"name": dish["name"], "price": round(MARKUP * (dish["prestige"] + 1))}
        for dish in dishes
    ]
    return {"bids": bids, "menu": menu}


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        # To a "menu" request, {} means the planned dishes that the stock covers.
        answer = plan(request["snapshot"]) if request["type"] == "plan" else {}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
