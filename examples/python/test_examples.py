"""Plays each example with the real binary, which `make build` must have built."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import client
import policy

HERE = Path(__file__).parent
CUCINA = os.environ.get("CUCINA", HERE / "../../bin/cucina")

RECIPES = [
    {"name": "Soup", "prestige": 50, "ingredients": {"Salt": 1, "Leek": 1, "Oil": 1}},
    {"name": "Soup, cold", "prestige": 80, "ingredients": {"Salt": 1, "Ice": 1}},
]


def player(script):
    return "exec:" + shlex.join([sys.executable, str(HERE / script)])


def snapshot(budget=400, history=(), **limits):
    allowed = {"min_bid": 1, "banned_dishes": [], "banned_ingredients": []} | limits
    known = {"self": 1, "recipes": RECIPES, "history": list(history)}
    return known | {"budget": budget, "limits": allowed}


@pytest.mark.parametrize("budget", [0, 5, 100, 10_000])
def test_the_policy_keeps_to_the_budget(budget):
    bids = policy.plan(snapshot(budget))["bids"]
    assert sum(row["bid"] * row["quantity"] for row in bids) <= budget
    assert bids or budget < 400


def test_the_policy_keeps_to_the_limits():
    answer = policy.plan(snapshot(10_000, banned_ingredients=["Ice"], min_bid=5))
    assert [item["name"] for item in answer["menu"]] == ["Soup"]
    assert {row["bid"] for row in answer["bids"]} == {5}


def test_the_policy_bids_more_only_where_it_went_short():
    salt, ice = ({"ingredient": n, "bid": 2, "quantity": 9} for n in ("Salt", "Ice"))
    won = salt | {"restaurant_id": 1, "status": "COMPLETED"}
    turn = {"offered": [salt, ice], "bids": [won], "meals": {}}
    assert policy.unit_prices(snapshot(history=[turn])) == {"Salt": 2, "Ice": 3}


def test_the_advised_policy_changes_what_adaptive_does():
    flags = ["--matches", "1", "--turns", "2", "--baselines", "adaptive", "--json"]
    command = [CUCINA, "tournament", "--policy", player("advised.py"), *flags]
    ours, adaptive = json.loads(subprocess.check_output(command))["per_match"]
    assert 0 < ours["profit"] != adaptive["profit"]


@pytest.mark.parametrize("world", ["recorded", "rulebook", "volatile"])
def test_the_policy_beats_classic(world):
    flags = ["--world", world, "--until-sure", "--baselines", "classic", "--json"]
    command = [CUCINA, "tournament", "--policy", player("policy.py"), *flags]
    (classic,) = json.loads(subprocess.check_output(command))["baselines"]
    assert classic["difference"] + classic["difference_interval"] < 0


@pytest.mark.parametrize(
    ("order", "dish"),
    [
        ("Soup, cold", "Soup, cold"),
        ("I want to eat Soup. I'm intolerant to Ice", "Soup"),
        ("I want to eat Soup. I'm intolerant to Leek", None),
        ("I want something with Leek, Oil, and Salt", "Soup"),
        ("Stew", None),
    ],
)
def test_the_client_reads_each_form_of_order(order, dish):
    recipe = client.read_order(order, RECIPES)
    assert (recipe and recipe["name"]) == dish


@pytest.fixture
def arena(tmp_path):
    """A match of one turn, and the environment of the client that plays it."""
    flags = "--addr 127.0.0.1:0 --seats 1 --customers 6 --speed 40 --turns 1 --seed 1"
    command = [CUCINA, "arena", "--json", *flags.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        started = json.loads(process.stdout.readline())
        settings = {
            "PATH": os.environ["PATH"],
            "HOME": str(tmp_path),
            "GAME_BASE_URL": started["url"],
            "TEAM_ID": "1",
            "TEAM_API_KEY": "arena-key-1",
        }
        yield settings
        process.kill()


def test_the_client_serves_customers_in_the_arena(arena):
    command = [sys.executable, HERE / "client.py"]
    output = subprocess.check_output(command, env=arena, text=True, timeout=120)
    assert int(output.removeprefix("turn 1: served ")) > 0


@pytest.mark.parametrize("script", ["tiny.py", "policy.py"])
def test_a_policy_plays_a_live_match(script, tmp_path):
    flags = ["--turns", "1", "--seed", "1", "--data-dir", tmp_path]
    command = [CUCINA, "demo", "--strategy", player(script), "--json", *flags]
    assert json.loads(subprocess.check_output(command, cwd=tmp_path))["served"] > 0

    # With a stand-in, the bids played would not be the policy's own.
    flags = ["--demo", "--json", "--data-dir", tmp_path]
    command = [CUCINA, "backtest", "--policy", player(script), *flags]
    (turn,) = json.loads(subprocess.check_output(command, cwd=tmp_path))["turns"]
    assert turn["played"]["bids"] == turn["would"]["bids"]
