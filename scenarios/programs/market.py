"""A market that knows nothing of sametick: market.py SEED [fixed]. It prints a table of each trader's coins."""
import random
import sys


def main() -> None:
    dice = random.Random(int(sys.argv[1]))
    coins = {"ada": 100, "ben": 100, "cy": 100, "dot": 100}
    print("tick,id,coins")
    for tick in range(1, 21):
        buyers = {name for name in coins if dice.random() < 0.6}
        # The price rises with each sale, and a set of strings has another order in each process.
        queue = sorted(buyers) if "fixed" in sys.argv else list(buyers)
        for price, name in enumerate(queue, start=1):
            coins[name] -= price
        for name, left in coins.items():
            print(f"{tick},{name},{left}")


if __name__ == "__main__":
    main()
