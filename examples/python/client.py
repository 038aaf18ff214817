"""A minimal client that plays the arena over the wire, with no daemon.

    cucina arena --speed 20 --turns 3
    GAME_BASE_URL=http://127.0.0.1:8780 TEAM_ID=1 TEAM_API_KEY=arena-key-1 \\
        python3 client.py

It does not reconnect, and it retries nothing but a rate limit. docs/protocol.md
describes the game's routes and events.
"""

import json
import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPResponse
from typing import Any, TypedDict
from urllib.error import HTTPError
from urllib.request import Request, urlopen

DISHES, PORTIONS, BID, PRICE = 10, 2, 3, 250


class Recipe(TypedDict):
    name: str
    ingredients: dict[str, int]


class Game:
    """The server's three doors: REST routes, MCP tools and the event stream."""

    def __init__(self, url: str, team: str, key: str) -> None:
        self.url, self.team = url.rstrip("/"), team
        self.headers = {
            "x-api-key": key,
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }

    def open(self, path: str, body: bytes | None = None) -> HTTPResponse:
        request = Request(self.url + path, body, self.headers)
        while True:
            try:
                response: HTTPResponse = urlopen(request, timeout=60)
                return response
            except HTTPError as error:
                if error.code != HTTPStatus.TOO_MANY_REQUESTS:
                    raise
                time.sleep(0.2)

    def get(self, path: str) -> Any:
        with self.open(path) as response:
            return json.load(response)

    def call(self, tool: str, **arguments: object) -> bool:
        """Call a tool, and return whether the game accepted it."""
        params = {"name": tool, "arguments": arguments}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        with self.open("/mcp", json.dumps(body).encode()) as response:
            result = json.load(response)["result"]
        if result.get("isError"):
            print(f"{tool} refused: {result['content'][0]['text']!r}", file=sys.stderr)
        return not result.get("isError")

    def events(self) -> Iterator[tuple[str, Any]]:
        # This is not standard SSE: most events are bare lines of JSON.
        with self.open(f"/events/{self.team}") as stream:
            for line in stream:
                text = line.removeprefix(b"data:").strip()
                if text.startswith(b"{"):
                    event = json.loads(text)
                    yield event["type"], event["data"]


def read_order(text: str, recipes: list[Recipe]) -> Recipe | None:
    """Return the dish that an order asks for, unless it would harm the customer."""
    wish, _, intolerance = text.partition(". I'm intolerant to ")
    listed = wish.removeprefix("I want something with ").replace(", and ", ", ")
    for recipe in recipes:
        # Whole names only, since some dishes' names are inside others'.
        named = recipe["name"] == wish.removeprefix("I want to eat ")
        if named or recipe["ingredients"].keys() == set(listed.split(", ")):
            return None if intolerance in recipe["ingredients"] else recipe
    return None


class Restaurant:
    def __init__(self, game: Game) -> None:
        self.game, self.turn, self.served = game, 0, 0
        recipes: list[Recipe] = game.get("/recipes")
        self.dishes = sorted(recipes, key=lambda r: len(r["ingredients"]))[:DISHES]
        # The customers and orders that wait for each dish, oldest first.
        self.waiting: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def start_turn(self, turn: int) -> None:
        self.turn, self.served = turn, 0
        self.waiting.clear()

    def start_phase(self, phase: str) -> None:
        if phase == "closed_bid":
            needs: Counter[str] = Counter()
            for dish in self.dishes:
                needs.update(dish["ingredients"])
            bids = [
                {"ingredient": name, "bid": BID, "quantity": units * PORTIONS}
                for name, units in needs.items()
            ]
            self.game.call("closed_bid", bids=bids)
        elif phase == "waiting":
            stock = self.game.get(f"/restaurant/{self.game.team}")["inventory"]
            menu = [
                {"name": dish["name"], "price": PRICE}
                for dish in self.dishes
                if all(stock.get(name) for name in dish["ingredients"])
            ]
            if menu and self.game.call("save_menu", items=menu):
                self.game.call("update_restaurant_is_open", is_open=True)
        elif phase == "stopped":
            print(f"turn {self.turn}: served {self.served}", flush=True)

    def cook(self, customer: str, order: str) -> None:
        dish = read_order(order, self.dishes)
        if dish and self.game.call("prepare_dish", dish_name=dish["name"]):
            self.waiting[dish["name"]].append((customer, order))

    def serve(self, dish: str) -> None:
        if not self.waiting[dish]:
            return
        wanted = (*self.waiting[dish].pop(0), "waiting")
        # No event carries the customer's id, so it is looked up by name and order.
        route = f"/meals?turn_id={self.turn}&restaurant_id={self.game.team}"
        for meal in self.game.get(route):
            if (meal["customer"]["name"], meal["request"], meal["status"]) == wanted:
                client = str(meal["customerId"])
                self.served += self.game.call(
                    "serve_dish", dish_name=dish, client_id=client
                )
                return


def main() -> None:
    settings = ("GAME_BASE_URL", "TEAM_ID", "TEAM_API_KEY")
    if not all(name in os.environ for name in settings):
        sys.exit(f"Set {', '.join(settings)}, as `cucina arena` prints them.")
    game = Game(*(os.environ[name] for name in settings))
    restaurant = Restaurant(game)
    for kind, data in game.events():
        if kind == "game_started":
            restaurant.start_turn(data["turn_id"])
        elif kind == "game_phase_changed":
            restaurant.start_phase(data["phase"])
        elif kind == "client_spawned":
            restaurant.cook(data["clientName"], data["orderText"])
        elif kind == "preparation_complete":
            restaurant.serve(data["dish"])


if __name__ == "__main__":
    main()
